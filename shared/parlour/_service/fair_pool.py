"""A fair queue for work that runs beside a service's loop, as in a thread."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from parlour._service.fair_queue import FairQueue
from parlour._service.usage import Usage


class FairPool:
    """Runs `places` jobs at once, and as many again for accounts that have no job running.

    One account can thus use every core, without making another account wait for its long jobs.
    """

    def __init__(self, usage: Usage, places: int) -> None:
        self._usage = usage
        self._places = places
        self._waiting: FairQueue[asyncio.Future[None]] = FairQueue(usage, for_moves=True)
        self._running: Counter[str] = Counter()

    @asynccontextmanager
    async def place(self, account: str) -> AsyncIterator[None]:
        """Wait for the account's turn, and charge the account for the time that the block takes.

        The caller must limit how many of its tasks wait.
        """
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.put(account, turn)
        self._admit()
        began = None
        try:
            await turn
            began = time.monotonic()
            yield
        finally:
            if began is not None:
                self._usage.charge(account, time.monotonic() - began)
            if not turn.cancelled():
                self._running -= Counter([account])
                self._admit()

    def _admit(self) -> None:
        self._usage.age(time.monotonic())
        while self._waiting:
            account = min(
                self._waiting.accounts,
                key=lambda name: (self._running[name], self._waiting.rank(name)),
            )
            if self._running.total() >= self._places * (1 if self._running[account] else 2):
                return
            if not (turn := self._waiting.pop(account)).cancelled():
                self._running[account] += 1
                turn.set_result(None)
