"""turn-order: places a follower before the tile."""

from parlour_carcassonne import Player, Turn


class Hasty(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_follower(turn.potential_locations_for_tile()[0], "city:N")
