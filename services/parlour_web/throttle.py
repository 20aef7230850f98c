"""A limit on how often something may be done."""

import time
from collections.abc import Callable, Hashable
from math import ceil
from typing import Final

from parlour.errors import ParlourError

MAX_KEYS: Final = 10_000
"""Beyond so many, the one that was least recently charged is forgotten."""


class Throttle:
    """Each key may do `what` in a burst, and earns the whole burst again over `seconds`."""

    def __init__(
        self, what: str, burst: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what = what
        self._seconds = seconds
        self._cost = seconds / burst
        self._clock = clock
        self._paid_up: dict[Hashable, float] = {}
        """When each key has its whole burst again."""

    def charge(self, key: Hashable) -> None:
        now = self._clock()
        paid_up = max(now, self._paid_up.get(key, now)) + self._cost
        if (wait := paid_up - now - self._seconds) > self._cost / 1000:
            raise ParlourError("too-fast", f"too many {self._what}; wait {ceil(wait)} s")
        self._paid_up.pop(key, None)
        self._paid_up[key] = paid_up
        if len(self._paid_up) > MAX_KEYS:
            del self._paid_up[next(iter(self._paid_up))]

    def refund(self, key: Hashable) -> None:
        if key in self._paid_up:
            self._paid_up[key] -= self._cost
