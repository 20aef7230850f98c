"""The secrets in sign-in links. Each works once."""

import secrets
import time
from collections.abc import Callable
from typing import Final

from parlour_web.gateway.connections import Credentials

PER_ACCOUNT: Final = 20
"""Issuing one more ticket ends the account's oldest."""


class Tickets:
    """Tickets are kept in memory only, since they stand for passwords."""

    def __init__(self, lifetime: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._lifetime = lifetime
        self._clock = clock
        self._tickets: dict[str, tuple[Credentials, float]] = {}

    def issue(self, who: Credentials) -> str:
        now = self._clock()
        self._tickets = {ticket: held for ticket, held in self._tickets.items() if held[1] > now}
        own = [ticket for ticket, (holder, _) in self._tickets.items() if holder.name == who.name]
        if len(own) >= PER_ACCOUNT:
            del self._tickets[own[0]]
        ticket = secrets.token_urlsafe(24)
        self._tickets[ticket] = who, now + self._lifetime
        return ticket

    def redeem(self, ticket: str) -> Credentials | None:
        who, expiry = self._tickets.pop(ticket, (None, 0.0))
        return who if self._clock() < expiry else None
