"""What everybody knows of a game."""

from dataclasses import dataclass
from random import Random
from typing import Self

from parlour import CHANCE, OVER, Event, Moved
from parlour_carcassonne.rules import events, text
from parlour_carcassonne.rules.board import Board, Claim
from parlour_carcassonne.rules.moves import FOLLOWER, PASS, read_placement, tile_at
from parlour_carcassonne.rules.options import CarcassonneOptions
from parlour_carcassonne.rules.scoring import FOLLOWERS
from parlour_carcassonne.rules.state import Carcassonne, next_seat
from parlour_carcassonne.rules.tiles import FEATURES
from parlour_carcassonne.rules.view_fields import CarcassonneFields


@dataclass(kw_only=True)
class CarcassonneView(CarcassonneFields):
    """The table. x grows to the east and y to the south, and rotations are clockwise."""

    @classmethod
    def start(cls, players: int, options: CarcassonneOptions, seat: int | None) -> Self:
        return cls(
            seat=seat,
            farmers=options.farmers,
            scores=[0] * players,
            by_feature=[dict.fromkeys(FEATURES, 0) for _ in range(players)],
            supplies=[FOLLOWERS] * players,
        )

    def see(self, event: Event) -> None:
        match event:
            case events.TileDrawn(seat, kind):
                self.remaining[kind] -= 1
                self.actor, self.step, self.drawn = seat, "tile", kind
            case events.TileDiscarded(kind):
                self.discarded.append(kind)
                self.actor, self.step, self.drawn = CHANCE, None, None
            case Moved(seat, move):
                self._see_move(seat, move)
            case events.RegionScored():
                self._see_score(event)
            case events.SeatWithdrawn(seat):
                self._see_withdrawal(seat)
            case events.GameScored():
                self.actor, self.step, self.drawn = OVER, None, None

    def narrate(self, event: Event) -> str:
        return text.narrate(self, event)

    def render(self) -> str:
        return text.render(self)

    def imagine(self, rng: Random) -> Carcassonne:
        """There is nothing to guess: a state draws each tile only when it is due."""
        return Carcassonne(
            Board.of(self.tiles, self.followers, farmers=self.farmers),
            self.scores.copy(),
            self.supplies.copy(),
            "".join(kind * count for kind, count in self.remaining.items()),
            self.actor,
            self.mover,
            self.drawn,
            tuple(self.withdrawn),
        )

    def _see_move(self, seat: int, move: str) -> None:
        if self.drawn and (placement := read_placement(move)) is not None:
            self.tiles.append(tile_at(self.drawn, placement))
            self.step, self.drawn = "follower", None
            return
        if move != PASS:
            tile = self.tiles[-1]
            self.followers.append(Claim(seat, tile.x, tile.y, move.removeprefix(FOLLOWER)))
            self.supplies[seat] -= 1
        self._pass_turn()

    def _see_score(self, scored: events.RegionScored) -> None:
        for seat in scored.seats:
            self.scores[seat] += scored.points
            self.by_feature[seat][scored.feature] += scored.points
        if isinstance(scored, events.RegionCompleted):
            for claim in scored.followers:
                self.followers.remove(claim)
                self.supplies[claim.seat] += 1

    def _see_withdrawal(self, seat: int) -> None:
        self.withdrawn.append(seat)
        self.followers = [claim for claim in self.followers if claim.seat != seat]
        self.supplies[seat] = 0
        if seat == self.mover:
            self._pass_turn()

    def _pass_turn(self) -> None:
        self.mover = next_seat(self.mover, len(self.scores), tuple(self.withdrawn))
        self.actor, self.step = (self.mover, "tile") if self.drawn else (CHANCE, None)
