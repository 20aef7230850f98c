"""Secret tokens that stand for an account: a browser's session, or a ticket for one."""

import secrets
import time
from collections.abc import Callable
from typing import Final

from parlour_web.switchboard import Credentials

PER_ACCOUNT: Final = 20
"""One more ends the account's oldest."""


class Passes:
    """They are kept in memory only, since they hold passwords."""

    def __init__(self, lifetime: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._lifetime = lifetime
        self._clock = clock
        self._passes: dict[str, tuple[Credentials, float]] = {}

    def issue(self, who: Credentials) -> str:
        now = self._clock()
        self._passes = {token: held for token, held in self._passes.items() if held[1] > now}
        own = [token for token, (holder, _) in self._passes.items() if holder.name == who.name]
        if len(own) >= PER_ACCOUNT:
            del self._passes[own[0]]
        token = secrets.token_urlsafe(24)
        self._passes[token] = who, now + self._lifetime
        return token

    def holder(self, token: str) -> Credentials | None:
        who, expiry = self._passes.get(token, (None, 0.0))
        return who if self._clock() < expiry else None

    def withdraw(self, token: str) -> Credentials | None:
        who = self.holder(token)
        self._passes.pop(token, None)
        return who
