"""The house bots' seats. Their turns are queued fairly by the account that pays for them."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from parlour._agent.interface import Agent, Answer
from parlour._protocol.names import OPERATOR
from parlour._remote.executors import InlineExecutor
from parlour._service.fair_pool import FairPool
from parlour._service.fair_queue import FairQueue
from parlour._service.usage import Usage
from parlour.messages.games import YourTurn
from parlour_bots.pacing import CLOCK_SHARE, is_paced, time_to_think

CYCLE_SECONDS: Final = 0.002
"""Quick bots move for this long, and then their moves are sent together."""

T = TypeVar("T")


class House:
    """The queues and threads that all house seats share."""

    def __init__(self) -> None:
        cores = os.cpu_count() or 1
        self.usage = Usage()
        self.pool, self.threads = FairPool(self.usage, cores), ThreadPoolExecutor(2 * cores)
        self.thinkers: Counter[str] = Counter()
        """For each account, the number of turns that are being thought about or are waiting."""
        self._quick: FairQueue[Callable[[], None]] = FairQueue(self.usage, for_moves=True)
        self._is_due = False

    def do_soon(self, account: str, job: Callable[[], None]) -> None:
        self._quick.put(account, job)
        self._schedule()

    def _schedule(self) -> None:
        if self._quick and not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_soon(self._work)

    def _work(self) -> None:
        self._is_due = False
        try:
            for job in self._quick.turns(CYCLE_SECONDS):
                job()
        finally:
            self._schedule()


class QuickSeat(InlineExecutor):
    def __init__(self, house: House, agent: Agent) -> None:
        super().__init__(agent)
        self._house, self._account = house, OPERATOR

    def answer(self, turn: YourTurn, then: Callable[[Answer], None]) -> None:
        self._account = turn.charged_to or OPERATOR
        self._house.do_soon(self._account, lambda: then(self.agent.answer(turn)))

    def submit(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        self._house.do_soon(self._account, lambda: then(work(self.agent)))


class ThinkingSeat(InlineExecutor):
    def __init__(self, house: House, agent: Agent) -> None:
        super().__init__(agent)
        self._house = house
        self._in_order = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_paced = False

    def answer(self, turn: YourTurn, then: Callable[[Answer], None]) -> None:
        self._start(self._think(turn, time.monotonic(), then))

    def submit(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        async def after_its_turns() -> None:
            async with self._in_order:
                then(work(self.agent))

        self._start(after_its_turns())

    def _start(self, work: Any) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _think(self, turn: YourTurn, asked: float, then: Callable[[Answer], None]) -> None:
        house, account, loop = self._house, turn.charged_to or OPERATOR, asyncio.get_running_loop()
        async with self._in_order:
            self._is_paced = is_paced(turn) if turn.setup else self._is_paced
            house.thinkers[account] += 1
            try:
                with suppress(TimeoutError):
                    patience = turn.time_left * CLOCK_SHARE if self._is_paced else None
                    async with asyncio.timeout(patience) as wait, house.pool.place(account):
                        wait.reschedule(None)
                        left = turn.time_left - (time.monotonic() - asked)
                        turn = replace(turn, time_left=time_to_think(left, house.thinkers[account]))
                        answer = await loop.run_in_executor(house.threads, self.agent.answer, turn)
                        return then(answer)
                then(self.agent.answer(replace(turn, time_left=0)))
            finally:
                house.thinkers -= Counter([account])
