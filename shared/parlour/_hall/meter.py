"""Counts the messages that nobody asked for, so that a flood costs only its sender."""

from dataclasses import dataclass
from typing import Final

from parlour._names import HALL, OPERATOR

BURST: Final = 10_000
RATE: Final = 500
"""Unasked-for messages that an account may send each second, once its burst is spent."""
BYTES_PER_MESSAGE: Final = 4096
"""A body counts as one more message for every so many bytes."""
BAN: Final = 10.0
"""Seconds for which a flooder's messages are dropped unread."""


@dataclass(slots=True)
class _Allowance:
    left: float
    as_of: float
    banned_until: float = 0.0


class Meter:
    def __init__(self) -> None:
        self.flooders: set[str] = set()
        """Those who went over, and are yet to be reported."""
        self._allowances: dict[str, _Allowance] = {}

    def is_banned(self, sender: str, now: float) -> bool:
        allowance = self._allowances.get(sender)
        return allowance is not None and now < allowance.banned_until

    def charge(self, sender: str, now: float, messages: int = 1) -> None:
        if sender in (HALL, OPERATOR) or not messages:
            return
        allowance = self._allowances.setdefault(sender, _Allowance(BURST, now))
        allowance.left = min(BURST, allowance.left + RATE * (now - allowance.as_of)) - messages
        allowance.as_of = now
        if allowance.left < 0:
            allowance.left, allowance.banned_until = 0, now + BAN
            self.flooders.add(sender)
