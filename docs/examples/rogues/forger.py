"""tile-not-placeable: places a tile that fits, but is not the one that it drew."""

from parlour_carcassonne import Player, Turn


class Forger(Player):
    def take_turn(self, turn: Turn) -> None:
        other = "U" if turn.get_index() == "V" else "V"
        turn.place_tile(turn.get_graph().potential_locations_for_tile(other)[0])
