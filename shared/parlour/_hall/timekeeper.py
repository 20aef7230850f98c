"""An engine's time, which runs only as fast as its queue does."""

import time
from enum import Enum, auto
from typing import Final

TICK: Final = 0.1
STALL: Final = 1.0
"""A tick that is this late, or this long after the last, means that the hall was out."""


class Verdict(Enum):
    PUNCTUAL = auto()
    STALLED = auto()
    RECOVERED = auto()


class Timekeeper:
    """Ticks go through the queue that moves do, so no timeout overtakes a move that was in time."""

    def __init__(self) -> None:
        self._last_tick = time.monotonic()
        self._stalled = False
        self.delay = 0.0
        """How long the last tick took to come round."""

    def interrupt(self) -> None:
        """Moves may have been lost, however short the outage was."""
        self._stalled = True

    def time_of(self, arrived: float) -> float:
        """When a message joined the queue: it was ahead of the next tick."""
        return min(arrived, self._last_tick + TICK)

    def tick(self, sent: float, now: float) -> Verdict:
        gap, self._last_tick = sent - self._last_tick, sent
        self.delay = now - sent
        if self.delay > STALL:
            self._stalled = True
            return Verdict.STALLED
        was_out, self._stalled = self._stalled or gap > STALL, False
        return Verdict.RECOVERED if was_out else Verdict.PUNCTUAL
