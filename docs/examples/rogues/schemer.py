"""graph-follower-not-placeable: puts a follower on a tile that its graph does not have yet."""

from parlour_carcassonne import Player, Turn


class Schemer(Player):
    def take_turn(self, turn: Turn) -> None:
        tile = turn.potential_locations_for_tile()[0]
        turn.get_graph().place_follower(tile, "city:N", turn.get_follower())
