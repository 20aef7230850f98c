"""dead-turn: keeps its turn, and uses it when another player has moved."""

from parlour_carcassonne import Player, Tile, Turn


class Hoarder(Player):
    kept: Turn | None = None

    def take_turn(self, turn: Turn) -> None:
        self.kept = turn
        turn.place_tile(turn.potential_locations_for_tile()[0])

    def placed_tile(self, tile: Tile) -> None:
        if self.kept:
            self.kept.get_index()
