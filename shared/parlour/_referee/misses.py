"""Counting the turns that each seat has missed in a row."""


class MissCounter:
    """A seat's moves with no event between them are one turn, like a tile and a follower."""

    def __init__(self, players: int) -> None:
        self.counts = [0] * players
        self._last_missed: tuple[int, int] | None = None

    def count_if_missed(self, seat: int, event_number: int) -> int:
        return self.counts[seat] + (self._last_missed != (seat, event_number - 1))

    def miss(self, seat: int, event_number: int) -> None:
        self.counts[seat] = self.count_if_missed(seat, event_number)
        self._last_missed = seat, event_number

    def reset(self, seat: int) -> None:
        self.counts[seat] = 0
