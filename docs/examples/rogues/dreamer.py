"""graph-unknown-tile: asks a graph about a tile that is not in the box."""

from parlour_carcassonne import Player, Turn


class Dreamer(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.get_graph().potential_locations_for_tile("Z")
