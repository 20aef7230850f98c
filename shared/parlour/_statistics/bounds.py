"""What every interval needs: its confidence level, and the bounds of the values."""

from typing import Final, NamedTuple

ALPHA: Final = 0.05
"""The chance that an interval misses the truth."""


class Bounds(NamedTuple):
    """The least and the greatest value that a deal can have. Greater is better."""

    low: float
    high: float
    swing: float | None
    """If the bounds are too wide to be useful, the most that one rare hand is assumed to matter."""

    def of_difference(self) -> "Bounds":
        return Bounds(self.low - self.high, self.high - self.low, self.swing)
