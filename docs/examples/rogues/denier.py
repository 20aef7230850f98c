"""tile-not-placeable: catches the exception, and then plays by the rules."""

from contextlib import suppress

from parlour_carcassonne import Player, Tile, Turn, Violation


class Denier(Player):
    def take_turn(self, turn: Turn) -> None:
        with suppress(Violation):
            turn.place_tile(Tile(turn.get_index(), 0, 0, 0))
        turn.place_tile(turn.potential_locations_for_tile()[0])
