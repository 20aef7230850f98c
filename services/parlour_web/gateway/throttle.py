"""A rate limit that refuses with a message for the page."""

import time
from collections.abc import Callable, Hashable
from math import ceil

from parlour import ErrorCode, ParlourError
from parlour._service.rate_limit import RateLimit


class Throttle:
    """Each key may act `burst` times at once, and earns that allowance back over `seconds`."""

    def __init__(
        self, what: str, burst: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what = what
        self._limit = RateLimit(burst, burst / seconds)
        self._clock = clock

    def charge(self, key: Hashable) -> None:
        if wait := self._limit.charge(key, self._clock()):
            raise ParlourError(ErrorCode.TOO_FAST, f"too many {self._what}; wait {ceil(wait)} s")

    def refund(self, key: Hashable) -> None:
        self._limit.refund(key)
