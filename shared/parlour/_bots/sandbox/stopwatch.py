"""A limit on processor time, with two generous ones on the wall clock besides."""

import time
from typing import Final

from parlour._referee.clock import LAG_SECONDS

SLEEP_SECONDS: Final = 5.0
"""A bot may be asleep or blocked for the time allowed and this much more."""
WALL_FACTOR: Final = 10
WALL_SECONDS: Final = 30.0
"""However busy the machine is, the end comes at `WALL_FACTOR` times the time allowed, plus this."""

_LONGEST_LOOK_SECONDS: Final = 0.1


class Stopwatch:
    """Times one turn or one build, from now."""

    def __init__(self, allowed: float) -> None:
        self.began = self.looked = time.monotonic()
        self.most_in_all = WALL_FACTOR * allowed + WALL_SECONDS
        self._allowed = allowed
        self._asleep = 0.0

    def processor_limit(self, used: float) -> str | None:
        """Name the limit on processor time, if so many seconds are past it."""
        is_past = used > self._allowed + LAG_SECONDS
        return f"{self._allowed:g} s of processor time" if is_past else None

    def look(self, used: float, *, is_asleep: bool) -> str | None:
        """Name the limit that has been met, if one has. Call this many times a second."""
        now = time.monotonic()
        if is_asleep:  # a long gap between two looks is the machine's doing
            self._asleep += min(now - self.looked, _LONGEST_LOOK_SECONDS)
        self.looked = now
        if self._asleep > (most_asleep := self._allowed + SLEEP_SECONDS):
            return f"{most_asleep:g} s of sleeping or waiting, by the wall clock"
        if now - self.began > self.most_in_all:
            return f"{self.most_in_all:g} s by the wall clock"
        return self.processor_limit(used)
