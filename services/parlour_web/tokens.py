"""Secret tokens that stand for an account: a browser's session, or a ticket for one."""

import secrets
import time
from collections.abc import Callable
from typing import Final

from parlour_web.connections import Credentials

PER_ACCOUNT: Final = 20
"""One more ends the account's oldest."""


class Tokens:
    """They are kept in memory only, since they hold passwords."""

    def __init__(self, lifetime: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._lifetime = lifetime
        self._clock = clock
        self._tokens: dict[str, tuple[Credentials, float]] = {}

    def issue(self, who: Credentials) -> str:
        now = self._clock()
        self._tokens = {token: held for token, held in self._tokens.items() if held[1] > now}
        own = [token for token, (holder, _) in self._tokens.items() if holder.name == who.name]
        if len(own) >= PER_ACCOUNT:
            del self._tokens[own[0]]
        token = secrets.token_urlsafe(24)
        self._tokens[token] = who, now + self._lifetime
        return token

    def holder(self, token: str) -> Credentials | None:
        who, expiry = self._tokens.get(token, (None, 0.0))
        return who if self._clock() < expiry else None

    def withdraw(self, token: str) -> Credentials | None:
        who = self.holder(token)
        self._tokens.pop(token, None)
        return who
