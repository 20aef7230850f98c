"""Who is connected: an account whose inbox has a reader."""

import time
from collections.abc import Iterable

from parlour._amqp.inbox_probe import InboxProbe


class Presence:
    def __init__(self, probe: InboxProbe) -> None:
        self._probe = probe
        self._missed_since: dict[str, float | None] = {}

    def is_connected(self, account: str) -> bool:
        return self._missed_since.get(account, 0.0) is None

    def missed_for(self, account: str) -> float:
        """Seconds for which it has been away. Time when the arena could not tell is left out."""
        since = self._missed_since.get(account)
        return 0.0 if since is None else time.monotonic() - since

    def forget(self) -> None:
        self._missed_since = {}

    async def refresh(self, accounts: Iterable[str]) -> None:
        readers, now = await self._probe.readers(set(accounts)), time.monotonic()
        self._missed_since = {
            name: None if count else self._missed_since.get(name) or now
            for name, count in (readers or {}).items()
        }
