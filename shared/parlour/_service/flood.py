"""Counts the messages that lead to no work, and stops reading an account that sends too many."""

from typing import Final

from parlour._protocol.names import HALL, OPERATOR
from parlour._service.rate_limit import RateLimit

BURST_MESSAGES: Final = 10_000
MESSAGES_PER_SECOND: Final = 500
"""Unreadable or unasked-for messages that an account may send, once its burst is spent."""
BYTES_PER_MESSAGE: Final = 4096
"""A body counts as one extra message each time that it has this many bytes."""
BAN_SECONDS: Final = 10.0
"""Seconds for which a flooder's messages are dropped unread."""
DROPPED_PER_SECOND: Final = 10_000
"""The limit on requests that are repeats or refused as `busy`. These never suspend an account."""


class FloodMeter:
    def __init__(self) -> None:
        self.flooders: set[str] = set()
        """The senders that went over the limit, and are yet to be reported."""
        self._limit = RateLimit(BURST_MESSAGES, MESSAGES_PER_SECOND)
        self._dropped = RateLimit(DROPPED_PER_SECOND, DROPPED_PER_SECOND)
        self._banned_until: dict[str, float] = {}

    def is_banned(self, sender: str, now: float) -> bool:
        return now < self._banned_until.get(sender, now)

    def charge(self, sender: str, now: float, messages: int = 1) -> None:
        if sender not in (HALL, OPERATOR) and self._limit.charge(sender, now, messages):
            self._banned_until[sender] = now + BAN_SECONDS
            self.flooders.add(sender)

    def charge_dropped(self, sender: str, now: float, messages: int) -> None:
        if sender not in (HALL, OPERATOR) and self._dropped.charge(sender, now, messages):
            self._banned_until[sender] = max(now + 1, self._banned_until.get(sender, now))
