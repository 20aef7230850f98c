"""crash: places its tile, and raises an exception."""

from parlour_carcassonne import Player, Turn


class Crasher(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_tile(turn.potential_locations_for_tile()[0])
        raise RuntimeError("lost in thought")
