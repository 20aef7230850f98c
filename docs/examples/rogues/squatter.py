"""follower-not-placeable: puts a follower on the start tile."""

from parlour_carcassonne import Player, Tile, Turn


class Squatter(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_tile(turn.potential_locations_for_tile()[0])
        turn.place_follower(Tile("D", 0, 0, 0), "city:N")
