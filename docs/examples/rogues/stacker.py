"""graph-tile-not-placeable: inserts one tile twice into a graph of its own."""

from parlour_carcassonne import Player, Turn


class Stacker(Player):
    def take_turn(self, turn: Turn) -> None:
        tile = turn.potential_locations_for_tile()[0]
        turn.get_graph().insert_tile(tile).insert_tile(tile)
