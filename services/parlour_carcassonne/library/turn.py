"""What a player may do in one turn."""

from collections.abc import Callable
from typing import Final

from parlour_carcassonne.library.checks import Order, Violation, Watcher, always, in_order, requires
from parlour_carcassonne.library.graph import Follower, Graph, placement_of
from parlour_carcassonne.rules.moves import FOLLOWER, PASS, tile_move
from parlour_carcassonne.rules.tiles import Tile
from parlour_carcassonne.rules.violations import RULES

ORDER: Final = Order("others* . place_tile . others* [. place_follower] . others*")


@always("dead-turn", lambda self: not self._is_over)
@in_order("turn-order", ORDER)
class Turn:
    """A player's turn. It is given to `Player.take_turn`, and must not be used afterwards."""

    def __init__(
        self,
        graph: Graph,
        index: str,
        follower: Follower,
        supply: int,
        send: Callable[[str], None],
        watcher: Watcher,
    ) -> None:
        self._graph = graph
        self._index = index
        self._follower = follower
        self._supply = supply
        self._send = send
        self._watcher = watcher
        self._progress = 0
        self._is_over = False
        self._is_placed = False
        self._last_move = PASS

    def get_index(self) -> str:
        """The kind of the tile to place, from A to X."""
        return self._index

    def potential_locations_for_tile(self) -> list[Tile]:
        """List every way to place the tile. The list is empty once it is placed."""
        return [] if self._is_placed else self._graph.potential_locations_for_tile(self._index)

    @requires(
        "tile-not-placeable",
        lambda self, tile: self._graph.takes_tile(tile) and tile.kind == self._index,
    )
    def place_tile(self, tile: Tile) -> None:
        self._graph, self._is_placed = self._graph.insert_tile(tile), True
        self._send(tile_move(placement_of(tile)))

    def potential_locations_for_followers(self) -> list[tuple[Tile, str]]:
        """List the free places on the tile just placed, if a follower may still be placed."""
        can_place = self._is_placed and self._supply
        return self._graph.potential_locations_for_followers() if can_place else []

    @requires("no-follower-left", lambda self, tile, position: self._supply)
    @requires(
        "follower-not-placeable",
        lambda self, tile, position: self._graph.takes_follower(tile, position),
    )
    def place_follower(self, tile: Tile, position: str) -> None:
        self._graph = self._graph.place_follower(tile, position, self._follower)
        self._supply -= 1
        self._last_move = FOLLOWER + position

    def get_follower(self) -> Follower:
        """The player's own colour."""
        return self._follower

    def get_supply(self) -> int:
        """How many followers the player has in hand."""
        return self._supply

    def get_graph(self) -> Graph:
        """The table as it stands, to try placements on."""
        return self._graph.copy()

    def _end(self) -> None:
        self._is_over = True
        if ORDER.may_end(self._progress):
            self._send(self._last_move)
        else:
            self._watcher(Violation("turn-order", f"{RULES['turn-order']} No tile was placed."))
