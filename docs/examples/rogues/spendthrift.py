"""no-follower-left: never counts its followers."""

from parlour_carcassonne import Player, Turn


class Spendthrift(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_tile(turn.potential_locations_for_tile()[0])
        if locations := turn.get_graph().potential_locations_for_followers():
            turn.place_follower(*locations[-1])
