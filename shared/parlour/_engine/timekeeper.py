"""An engine's clock. It advances with ticks that the engine sends through its own queue."""

import time
from enum import Enum, auto
from typing import Final

TICK_SECONDS: Final = 0.1
STALL_SECONDS: Final = 1.0
"""A tick that is this late, or this long after the last, means that the hall was out."""


class TickStatus(Enum):
    ON_TIME = auto()
    STALLED = auto()
    RECOVERED = auto()


class Timekeeper:
    """Ticks go through the queue that moves do, so no timeout overtakes a move that was in time."""

    def __init__(self) -> None:
        self._last_tick = self._last_arrival = time.monotonic()
        self._stalled = False
        self.delay = 0.0
        """How long the last tick spent in the queue."""

    def interrupt(self) -> None:
        """Moves may have been lost, however short the outage was."""
        self._stalled = True

    def note_arrival(self, sent: float) -> None:
        """Note that a tick has arrived. It is handled later, by `tick`."""
        self._last_arrival = sent

    def time_of(self, arrived: float) -> float:
        """Return when a message joined the queue, which was before the next tick was sent."""
        return min(arrived, self._last_arrival + TICK_SECONDS)

    def tick(self, sent: float, now: float) -> TickStatus:
        gap, self._last_tick = sent - self._last_tick, sent
        self._last_arrival, self.delay = max(self._last_arrival, sent), now - sent
        if self.delay > STALL_SECONDS:
            self._stalled = True
            return TickStatus.STALLED
        was_out, self._stalled = self._stalled or gap > STALL_SECONDS, False
        return TickStatus.RECOVERED if was_out else TickStatus.ON_TIME
