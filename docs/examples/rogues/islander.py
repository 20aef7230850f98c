"""tile-not-placeable: places its tile far from all the others."""

from parlour_carcassonne import Player, Tile, Turn


class Islander(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_tile(Tile(turn.get_index(), 30, 30, 0))
