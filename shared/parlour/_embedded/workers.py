"""The embedded shell on every core: a process for each, which referees one game at a time."""

import io
import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Final, NamedTuple, Self, cast

import psutil

from parlour._agent.interface import Agent
from parlour._bots.sandbox.agent import SandboxedAgent
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
from parlour._embedded.table import referee_game
from parlour._referee.journal import GameSpec
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.record import Ejection, Record

BOT_BYTES: Final = 100 << 20
"""The memory that is allowed for each bot's process, in deciding how many stay alive."""


class Job(NamedTuple):
    spec: GameSpec
    bots: Sequence[tuple[BotSpec, int]]
    """By seat. Seats with the same bot and number share a process from game to game."""
    sandbox: Sandbox | None = None
    summarise: Callable[[Record], Any] | None = None
    """Called in the worker, so that its parent need not read the events."""


class Played(NamedTuple):
    game_id: str
    record: bytes
    summary: Any
    ejections: list[Ejection]
    logs: list[list[str]]
    """By seat, the lines that its bot printed."""
    faults: str
    """What Parlour itself printed."""


class Workers:
    """Use it with `with`. No standard pool both ends a busy worker and notices a dead one."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._processes: dict[Connection, BaseProcess] = {}
        self._idle: list[Connection] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pipe, process in self._processes.items():
            pipe.close()
            if pipe not in self._idle:
                process.terminate()
        for process in self._processes.values():
            process.join()

    @property
    def busy(self) -> int:
        return len(self._processes) - len(self._idle)

    def submit(self, job: Job) -> None:
        with self._noticing_deaths():
            self._take_idle().send(job)

    def collect(self, seconds: float) -> list[Played]:
        """The games that end within so many seconds.

        A fault of a worker's raises `ParlourError`.
        """
        ready = cast("list[Connection]", wait(list(self._processes), timeout=seconds))
        with self._noticing_deaths():
            games: list[Played | ParlourError] = [pipe.recv() for pipe in ready]
        self._idle += ready
        for game in games:
            if isinstance(game, ParlourError):
                raise game
        return cast("list[Played]", games)

    @contextmanager
    def _noticing_deaths(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, ConnectionError):
            raise ParlourError(
                ErrorCode.WORKER_DIED, "a process that plays games has died"
            ) from None

    def _take_idle(self) -> Connection:
        if self._idle:
            return self._idle.pop()
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        kept = psutil.virtual_memory().available // BOT_BYTES // self._count
        process = context.Process(target=_work, args=(theirs, kept))
        # Ignored from its start, so that Ctrl-C reaches the parent alone.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        self._processes[ours] = process
        return ours


class _AgentCache:
    """A worker's bots. Their processes live on between games, the last `size` that played."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._agents: dict[tuple[BotSpec, int, str], tuple[Agent, list[str]]] = {}

    def agents(self, job: Job) -> list[tuple[Agent, list[str]]]:
        """Each with the list to which its output is added."""
        keys = [(*bot, job.spec.game) for bot in job.bots]
        for key in keys:
            lines: list[str] = []
            known = self._agents.pop(key, None)
            self._agents[key] = known or (
                isolated_agent(key[0], key[2], job.sandbox, lines.append),
                lines,
            )
            if isinstance(agent := self._agents[key][0], SandboxedAgent):
                agent.sandboxes_ahead = 0  # every core is busy, so there is nothing to gain
        self.shrink(max(self._size, len(keys)))
        return [self._agents[key] for key in keys]

    def shrink(self, size: int) -> None:
        while len(self._agents) > size:
            self._agents.pop(next(iter(self._agents)))[0].close()


def _play(job: Job, cache: _AgentCache) -> Played:
    with own_core() if job.sandbox else nullcontext(), redirect_stderr(io.StringIO()) as faults:
        agents = cache.agents(job)
        record = referee_game(job.spec, [agent for agent, _ in agents])
    logs = [lines.copy() for _, lines in agents]
    for _, lines in agents:
        lines.clear()
    summary = job.summarise(record) if job.summarise else None
    return Played(record.id, record.to_json(), summary, record.ejections, logs, faults.getvalue())


def _work(pipe: Connection, kept: int) -> None:
    # Not `SystemExit`, which an agent takes for its bot's crash.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cache = _AgentCache(kept)
    try:
        with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # the parent is done, or dead
            while True:
                job = pipe.recv()
                try:
                    pipe.send(_play(job, cache))
                except ParlourError as error:
                    cache.shrink(0)
                    pipe.send(error)
    finally:
        cache.shrink(0)
