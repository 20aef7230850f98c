"""turn-order: places two followers."""

from parlour_carcassonne import Player, Turn


class Crowder(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_tile(turn.potential_locations_for_tile()[0])
        location = turn.potential_locations_for_followers()[0]
        turn.place_follower(*location)
        turn.place_follower(*location)
