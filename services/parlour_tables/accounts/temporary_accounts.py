"""Finds the temporary accounts that nobody uses any more, as when their command was killed."""

import random
import time
from typing import Final

from parlour._amqp.inbox_probe import InboxProbe
from parlour._store.store import Store
from parlour_tables.accounts.stored import TEMPORARY, Expiry

PROBES_AT_ONCE: Final = 20
"""How many inboxes one sweep asks the broker about, so that no sweep holds up requests."""


class TemporaryAccounts:
    def __init__(self, store: Store, probe: InboxProbe) -> None:
        self._store = store
        self._probe = probe
        self._unread_since: dict[Expiry, float] = {}

    async def expired(self) -> list[Expiry]:
        """The count starts again whenever the broker is away, so an outage expires nobody."""
        expiries = set((await self._store.decoded(TEMPORARY, Expiry)).values())
        asked = random.sample(list(expiries), min(len(expiries), PROBES_AT_ONCE))
        readers = await self._probe.readers([expiry.name for expiry in asked])
        if readers is None:
            self._unread_since = {}
            return []
        now = time.monotonic()
        unread = [expiry for expiry in asked if not readers[expiry.name]]
        kept = expiries.difference(asked).intersection(self._unread_since)
        self._unread_since = {
            expiry: self._unread_since.get(expiry, now) for expiry in (*kept, *unread)
        }
        return [expiry for expiry in unread if now - self._unread_since[expiry] >= expiry.seconds]
