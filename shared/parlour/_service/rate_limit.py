"""A limit on how often something may be done: a token bucket for each key. No I/O."""

from collections.abc import Hashable
from typing import Final

MAX_KEYS: Final = 10_000
"""Beyond this many keys, the one that was least recently charged is forgotten."""


class RateLimit:
    """Each key may spend `burst` at once, and earns `per_second` back."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._buckets: dict[Hashable, tuple[float, float]] = {}
        """What each key had left, and when."""

    def charge(self, key: Hashable, now: float, cost: float = 1) -> float:
        """Spend `cost` and return 0, or spend nothing and return the seconds to wait."""
        left, since = self._buckets.get(key, (self._burst, now))
        left = min(self._burst, left + self._per_second * (now - since))
        if cost > left + 1e-6:
            return (cost - left) / self._per_second
        self._buckets.pop(key, None)
        self._buckets[key] = left - cost, now
        if len(self._buckets) > MAX_KEYS:
            del self._buckets[next(iter(self._buckets))]
        return 0

    def refund(self, key: Hashable) -> None:
        if key in self._buckets:
            left, since = self._buckets[key]
            self._buckets[key] = left + 1, since
