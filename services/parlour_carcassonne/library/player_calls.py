"""Makes every call to a player, and checks what the player's interface may assume."""

from collections.abc import Callable, Iterable

from parlour import Ejected, Event, Moved
from parlour_carcassonne.library.checks import WATCHER, requires
from parlour_carcassonne.library.graph import COLOURS, ELIMINATED, Follower, Graph
from parlour_carcassonne.library.turn import Turn
from parlour_carcassonne.rules.events import RegionCompleted, TileDiscarded, TileDrawn
from parlour_carcassonne.rules.moves import FOLLOWER, PASS, read_placement, tile_at
from parlour_carcassonne.rules.tiles import START, Tile


class PlayerCalls:
    """`post` is given the player's moves in order, and the first thing that goes wrong."""

    def __init__(
        self, player: object, seat: int, post: Callable[[str | BaseException], None], graph: Graph
    ) -> None:
        self._player = player
        self._seat = seat
        self._post = post
        self._graph = graph
        self._drawn, self._tile = START.kind, START
        self._chosen: list[str] = []
        """The moves of the player's last turn, which it need not be told of."""
        self._is_in_turn = False
        self._has_failed = False

    def take_turn(self, supply: int) -> None:
        self._chosen.clear()
        turn = Turn(self._graph, self._drawn, COLOURS[self._seat], supply, self._send, self.fail)
        self._is_in_turn = True
        self._call("take_turn", turn)
        self._is_in_turn = False
        turn._end()

    @requires("score-of-a-region", lambda self, score, count: (score, count) in self._dues())
    def score_and_token(self, score: int, count: int) -> None:
        self._call("score_and_token", score, count)

    @requires("quiet-during-turn", lambda self, tile: not self._is_in_turn)
    @requires("announced-tile-fits", lambda self, tile: self._graph.takes_tile(tile))
    def placed_tile(self, tile: Tile) -> None:
        self._call("placed_tile", tile)

    @requires("quiet-during-turn", lambda self, tile, follower, position: not self._is_in_turn)
    @requires(
        "announced-follower-fits",
        lambda self, tile, follower, position: self._graph.takes_follower(tile, position),
    )
    def placed_follower(self, tile: Tile, follower: Follower, position: str) -> None:
        self._call("placed_follower", tile, follower, position)

    def inform(self, message: str) -> None:
        self._call("inform", message)

    def hear(self, events: Iterable[Event]) -> None:
        for event in events:
            match event:
                case TileDrawn(_, kind):
                    self._drawn = kind
                    for region in self._graph.complete_regions():
                        region.remove_followers()
                case Moved(seat, move):
                    self._hear_move(seat, move)
                case RegionCompleted(_, points, seats, followers):
                    if own := sum(claim.seat == self._seat for claim in followers):
                        self.score_and_token(points if self._seat in seats else 0, own)
                case TileDiscarded(kind):
                    self.inform(f"Tile {kind} fits nowhere, and leaves the game.")
                case Ejected(seat, contract):
                    ELIMINATED.set((*ELIMINATED.get(), seat))
                    self.inform(elimination(seat, contract))

    def fail(self, fault: BaseException) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._post(fault)

    def _hear_move(self, seat: int, move: str) -> None:
        is_news = seat != self._seat or move not in self._chosen
        if not is_news:
            self._chosen.remove(move)
        if (placement := read_placement(move)) is not None:
            self._tile = tile_at(self._drawn, placement)
            if is_news:
                self.placed_tile(self._tile)
            self._graph = self._graph._with_tile(self._tile)
        elif move != PASS:
            position = move.removeprefix(FOLLOWER)
            if is_news:
                self.placed_follower(self._tile, COLOURS[seat], position)
            self._graph = self._graph._with_follower(position, COLOURS[seat])

    def _dues(self) -> list[tuple[int, int]]:
        """Work out the player's score and followers in each region that was just completed."""
        dues = []
        for region in self._graph.complete_regions():
            counts = dict(region.followers())
            if own := counts.get(COLOURS[self._seat]):
                dues.append((region.score() if own == max(counts.values()) else 0, own))
        return dues

    def _send(self, move: str) -> None:
        self._chosen.append(move)
        self._post(move)

    def _call(self, method: str, *arguments: object) -> None:
        if self._has_failed:
            return
        outside = WATCHER.set(self.fail)
        try:
            getattr(self._player, method)(*arguments)
        except BaseException as error:
            frames = error.__traceback__
            self.fail(Crash(error.with_traceback(frames and frames.tb_next)))
        finally:
            WATCHER.reset(outside)


class Crash(Exception):
    """The player raised `error`. That is the player's fault, whatever the error's type."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


def elimination(seat: int, contract: str) -> str:
    return f"{COLOURS[seat].title()} is eliminated, under the contract {contract}."
