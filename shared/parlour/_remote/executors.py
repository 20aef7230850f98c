"""Runs a bot's moves, in a thread if they may be slow, so that heartbeats continue."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Final, TypeVar

from parlour._bots import Agent

QUICK_BOTS: Final = ("random", "heuristic")
"""These house bots think for less time than handing a turn to a thread would take."""

T = TypeVar("T")


class InlineExecutor:
    """Calls an agent on the event loop itself. It is for bots that are known to be quick."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def submit(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        """Do `work` after all earlier work, and call `then` on the event loop."""
        then(work(self.agent))


class ThreadExecutor(InlineExecutor):
    """Calls an agent in a daemon thread of its own, so that a bot that hangs blocks nothing."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Callable[[Agent], Any], Callable[[Any], None]]] = (
            SimpleQueue()
        )
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        self._jobs.put((work, then))

    def _work(self) -> None:
        while True:
            work, then = self._jobs.get()
            result = work(self.agent)
            with suppress(RuntimeError):  # the loop closed while the bot was thinking
                self._loop.call_soon_threadsafe(then, result)


def executor_for(agent: Agent, house_bot: str | None) -> InlineExecutor:
    return InlineExecutor(agent) if house_bot in QUICK_BOTS else ThreadExecutor(agent)
