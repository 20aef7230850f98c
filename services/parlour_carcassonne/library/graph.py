"""The board as a value: each placement gives a new graph."""

from __future__ import annotations

from contextvars import ContextVar
from enum import StrEnum
from functools import lru_cache
from itertools import starmap
from typing import Final, Self, TypeGuard

from parlour_carcassonne.library.checks import ensures, requires
from parlour_carcassonne.rules.board import Board, Claim
from parlour_carcassonne.rules.grid import EAST, SOUTH, coordinates
from parlour_carcassonne.rules.moves import placement_at, tile_at
from parlour_carcassonne.rules.scoring import points
from parlour_carcassonne.rules.tiles import BOUND_SIDES, COUNTS, FACES, OUTLINES, Feature, Tile


class Follower(StrEnum):
    """A player's colour, in seat order."""

    RED = "red"
    BLUE = "blue"
    GREEN = "green"
    YELLOW = "yellow"
    BLACK = "black"


COLOURS: Final = tuple(Follower)
ELIMINATED: Final[ContextVar[tuple[int, ...]]] = ContextVar("eliminated", default=())
"""The seats that have left the running player's game. A player cannot tell its graph of that, and a
graph that kept their followers would refuse placements that the referee announces."""


@lru_cache(maxsize=1 << 15)
def placement_of(tile: Tile) -> int:
    return placement_at(tile.x, tile.y, tile.rotation)


def _is_tile(tile: object) -> TypeGuard[Tile]:
    """Whether this is a valid `Tile`. A player may pass anything, so this must never raise."""
    try:
        return type(tile) is Tile and isinstance(placement_of(tile), int) and tile.kind in COUNTS
    except TypeError:
        return False


class Graph:
    """The tiles and followers on the table. A new one holds the start tile."""

    def __init__(self, *, farmers: bool = True) -> None:
        self._laid = Board.of(farmers=farmers)
        self._awaiting: Tile | None = None
        """The last tile, until it has a follower."""

    def __contains__(self, tile: Tile) -> bool:
        turns = placement_of(tile) % 4
        laid = self._laid.tiles.get(placement_of(tile) - turns)
        return laid is not None and tile.kind in FACES and laid[0] is FACES[tile.kind][turns]

    @requires("graph-unknown-tile", lambda self, index: isinstance(index, str) and index in COUNTS)
    @ensures("listed-tiles-fit", lambda tiles, self, index: self._takes_all(tiles))
    def potential_locations_for_tile(self, index: str) -> list[Tile]:
        """Every way to add a tile of that kind. Rotations that look alike are all listed."""
        return [tile_at(index, placement) for placement in self._laid.placements(index)]

    @requires("graph-tile-not-placeable", lambda self, tile: self.takes_tile(tile))
    @ensures("tile-inserted", lambda graph, self, tile: tile in graph)
    def insert_tile(self, tile: Tile) -> Self:
        return self._with_tile(tile)

    @ensures("listed-followers-fit", lambda found, self: all(starmap(self.takes_follower, found)))
    def potential_locations_for_followers(self) -> list[tuple[Tile, str]]:
        """The free positions of the last tile, unless it has been given a follower."""
        tile = self._awaiting
        return (
            [] if tile is None else [(tile, position) for position in self._board.free_positions()]
        )

    @requires(
        "graph-follower-not-placeable",
        lambda self, tile, position, follower: (
            isinstance(follower, str)
            and follower in COLOURS
            and self.takes_follower(tile, position)
        ),
    )
    @ensures(
        "position-taken", lambda graph, self, tile, position, follower: not graph._is_free(position)
    )
    def place_follower(self, tile: Tile, position: str, follower: Follower) -> Self:
        return self._with_follower(position, follower)

    def complete_regions(self) -> list[CompletedRegion]:
        """List the regions that the last tile completed, with or without followers."""
        return [CompletedRegion(self._board, root) for root in self._laid.completed]

    def takes_tile(self, tile: object) -> bool:
        """Whether `insert_tile` may be called with it."""
        return _is_tile(tile) and self._laid.fits(tile.kind, placement_of(tile))

    def takes_follower(self, tile: object, position: object) -> bool:
        """Whether `place_follower` may be called with them."""
        return _is_tile(tile) and tile == self._awaiting and self._is_free(position)

    def copy(self) -> Self:
        graph = object.__new__(type(self))
        graph._laid, graph._awaiting = self._board.copy(), self._awaiting
        return graph

    @property
    def _board(self) -> Board:
        for seat in ELIMINATED.get():
            self._laid.evict(seat)
        return self._laid

    def _with_tile(self, tile: Tile) -> Self:
        """Add a tile without checking it, since another contract just has."""
        graph = self.copy()
        graph._laid.lay(tile.kind, placement_of(tile))
        graph._awaiting = tile_at(tile.kind, placement_of(tile))
        return graph

    def _with_follower(self, position: str, follower: Follower) -> Self:
        graph = self.copy()
        graph._laid.claim(Claim(COLOURS.index(follower), *coordinates(self._laid.last), position))
        graph._awaiting = None
        return graph

    def _takes_all(self, tiles: list[Tile]) -> bool:
        """Whether every tile fits. This is the slowest check, so it avoids a call for each tile."""
        gaps = self._laid.gaps
        for tile in tiles:
            need = gaps.get(tile.x * EAST + tile.y * SOUTH)
            if need is None or OUTLINES[tile.kind][tile.rotation] & BOUND_SIDES[need] != need:
                return False
        return True

    def _is_free(self, position: object) -> bool:
        board = self._board
        if not isinstance(position, str) or position not in board.tiles[board.last][0].positions:
            return False
        region = board.regions[board.root_at(board.last, position)]
        return not region.claims and (board.farmers or region.feature != "field")


class CompletedRegion:
    """A finished road, city or cloister of one graph."""

    def __init__(self, board: Board, root: int) -> None:
        self._board = board
        self._root = root
        self.feature: Feature = board.regions[root].feature

    def followers(self) -> list[tuple[Follower, int]]:
        seats = [claim.seat for claim in self._board.regions[self._root].claims]
        return [(COLOURS[seat], seats.count(seat)) for seat in sorted(set(seats))]

    def score(self) -> int:
        return points(self._board, self._board.regions[self._root])

    @ensures("followers-removed", lambda region, self: region is self and not self.followers())
    def remove_followers(self) -> Self:
        """Take the followers off the region, only in the graph that listed it."""
        self._board.set_claims(self._root, ())
        return self

    def equal(self, other: object) -> bool:
        """Whether both cover the same segments of the same squares, followers aside."""
        return isinstance(other, CompletedRegion) and self._extent() == other._extent()

    __eq__ = equal

    def __hash__(self) -> int:
        return hash(self._extent())

    def __repr__(self) -> str:
        return f"<completed {self.feature} worth {self.score()}>"

    def _extent(self) -> frozenset[tuple[int, str]]:
        return frozenset(
            (square, position)
            for square, (face, first) in self._board.tiles.items()
            for segment, position in enumerate(face.positions, first)
            if self._board.root(segment) == self._root
        )
