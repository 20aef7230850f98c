"""Runs a bot's moves, in a thread if they may be slow, so that heartbeats continue."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Final, TypeAlias, TypeVar

from parlour._agent.interface import Agent, Answer
from parlour._agent.python import PythonAgent, interrupt, timeout_message
from parlour.messages.games import YourTurn

QUICK_BOTS: Final = ("random", "heuristic")
"""These house bots think for less time than handing a turn to a thread would take."""

T = TypeVar("T")
_Job: TypeAlias = tuple[Callable[[Agent], Any], Callable[[Any], None]]


class InlineExecutor:
    """Calls an agent on the event loop itself. It is for bots that are known to be quick."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def answer(self, turn: YourTurn, then: Callable[[Answer], None]) -> None:
        then(self.agent.answer(turn))

    def submit(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        """Do `work` after all earlier work, and call `then` on the event loop."""
        then(work(self.agent))

    def interrupt(self) -> str | None:
        """Stop a bot that is still thinking, and say where it was."""
        return None


class ThreadExecutor(InlineExecutor):
    """Calls an agent in a daemon thread of its own, so that a bot that hangs blocks nothing."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._is_busy = False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def answer(self, turn: YourTurn, then: Callable[[Answer], None]) -> None:
        self.submit(lambda agent: agent.answer(turn), then)

    def submit(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        self._jobs.put((work, then))

    def interrupt(self) -> str | None:
        if not (self._is_busy and isinstance(self.agent, PythonAgent)):
            return None  # a process is ended by its own deadline
        where = timeout_message(self._thread)
        self.agent.is_interrupted = True
        interrupt(self._thread)
        return where

    def _work(self) -> None:
        while True:
            with suppress(SystemExit):  # an interruption that came just too late
                self._do(*self._jobs.get())

    def _do(self, work: Callable[[Agent], T], then: Callable[[T], None]) -> None:
        self._is_busy = True
        try:
            result = work(self.agent)
        finally:
            self._is_busy = False
        with suppress(RuntimeError):  # the loop closed while the bot was thinking
            self._loop.call_soon_threadsafe(then, result)


def executor_for(agent: Agent, house_bot: str | None) -> InlineExecutor:
    return InlineExecutor(agent) if house_bot in QUICK_BOTS else ThreadExecutor(agent)
