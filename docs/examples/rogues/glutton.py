"""turn-order: places its tile twice."""

from parlour_carcassonne import Player, Turn


class Glutton(Player):
    def take_turn(self, turn: Turn) -> None:
        first, second, *_ = turn.potential_locations_for_tile()
        turn.place_tile(first)
        turn.place_tile(second)
