"""timeout: places its tile, and never ends its turn."""

import time

from parlour_carcassonne import Player, Turn


class Sleeper(Player):
    def take_turn(self, turn: Turn) -> None:
        turn.place_tile(turn.potential_locations_for_tile()[0])
        while True:
            time.sleep(0.1)
