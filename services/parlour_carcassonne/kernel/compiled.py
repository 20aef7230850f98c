"""Turns views and events into the numbers that src/position.c and src/rules.c read."""

from random import Random

from parlour import Event, Moved, View
from parlour.kernel import Compiled, KernelState
from parlour_carcassonne.kernel.encoding import KIND_NUMBERS, POSITIONS, CarcassonneEncoding
from parlour_carcassonne.rules.events import TileDrawn
from parlour_carcassonne.rules.options import CarcassonneOptions
from parlour_carcassonne.rules.view import CarcassonneView


class CompiledCarcassonne(CarcassonneEncoding, Compiled[CarcassonneView]):
    package = "parlour_carcassonne.kernel"

    def start(self) -> KernelState:
        return self.new_state(_position(CarcassonneView.start(self._players, self._options, None)))

    def load(self, view: CarcassonneView, rng: Random) -> KernelState:
        return self.new_state(_position(view))

    def follow(self, state: KernelState, event: Event) -> None:
        if isinstance(event, TileDrawn):
            state.follow([KIND_NUMBERS[event.kind]])
        elif isinstance(event, Moved) and (action := self._numbers.get(event.move)) is not None:
            state.step(action)
        elif isinstance(event, Moved):
            _, x, y, rotation = event.move.split()
            state.follow([int(x), int(y), int(rotation) // 90])

    @classmethod
    def table_of(cls, view: View) -> tuple[int, CarcassonneOptions] | None:
        if not isinstance(view, CarcassonneView):
            return None
        return len(view.scores), CarcassonneOptions(farmers=view.farmers)


def _position(view: CarcassonneView) -> list[int]:
    players = len(view.scores)
    numbers = [
        *(players, view.farmers),
        sum(1 << seat for seat in range(players) if seat not in view.withdrawn),
        *(view.mover, view.actor, KIND_NUMBERS[view.drawn] if view.drawn else -1),
        *(count for seat in zip(view.scores, view.supplies, strict=True) for count in seat),
        *(view.remaining[kind] for kind in KIND_NUMBERS),
        len(view.tiles) - 1,
    ]
    followers = {
        (claim.x, claim.y): (claim.seat, POSITIONS.index(claim.position))
        for claim in view.followers
    }
    for tile in view.tiles[1:]:
        numbers += KIND_NUMBERS[tile.kind], tile.x, tile.y, tile.rotation // 90
        numbers += followers.get((tile.x, tile.y), (-1,))
    return numbers
