"""turn-order: ends its turn without placing the tile."""

from parlour_carcassonne import Player, Turn


class Idler(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.get_index()
