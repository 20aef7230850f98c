"""The embedded shell on every core: a process for each, which referees one game at a time."""

import io
import multiprocessing
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Final, NamedTuple, Self, cast

import psutil
from msgspec.structs import replace

from parlour._bots import Agent, BotSpec
from parlour._embedded import referee_game
from parlour._referee import GameSpec
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.record import Ejection
from parlour_arena.outcome import Fixture, Outcome
from parlour_arena.scheduler import Scheduler

BOT_BYTES: Final = 100 << 20
"""The memory that is allowed for each bot's process, in deciding how many stay alive."""


class Played(NamedTuple):
    outcome: Outcome
    record: bytes
    ejections: list[Ejection]
    log: str
    """What the bots printed."""


class _Job(NamedTuple):
    spec: GameSpec
    fixture: Fixture
    bots: list[BotSpec]
    """By seat."""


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

    def play(
        self, scheduler: Scheduler, entrants: Sequence[BotSpec], field: BotSpec
    ) -> Iterator[Played | None]:
        """Each game as it ends, and None for every second in which none does."""
        while not scheduler.is_done:
            try:
                for fixture in scheduler.begin(time.time(), self._count, self._count):
                    bots = [field if it is None else entrants[it] for it in fixture.seats]
                    self._take_idle().send(_Job(scheduler.game_spec(fixture), fixture, bots))
                ready = cast("list[Connection]", wait(list(self._processes), timeout=1))
                games: list[Played] = [pipe.recv() for pipe in ready]
            except (EOFError, ConnectionError):
                raise ParlourError(
                    ErrorCode.WORKER_DIED, "a process that plays games has died"
                ) from None
            self._idle += ready
            for game in games:
                scheduler.count(game.outcome, time.time())
            yield from games
            if not games:
                yield None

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
        self._agents: dict[tuple[BotSpec, int], Agent] = {}

    def agents(self, job: _Job) -> list[Agent]:
        # An entrant keeps its process from seat to seat; the field has one for each seat.
        seats = enumerate(zip(job.bots, job.fixture.seats, strict=True))
        keys = [(bot, -1 - seat if entrant is None else entrant) for seat, (bot, entrant) in seats]
        for key in keys:
            is_known = key in self._agents
            self._agents[key] = self._agents.pop(key) if is_known else key[0].isolated_agent()
        self.shrink(max(self._size, len(keys)))
        return [self._agents[key] for key in keys]

    def shrink(self, size: int) -> None:
        while len(self._agents) > size:
            self._agents.pop(next(iter(self._agents))).close()


def _work(pipe: Connection, kept: int) -> None:
    # Not `SystemExit`, which an agent takes for its bot's crash.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cache = _AgentCache(kept)
    try:
        with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # the parent is done, or dead
            while True:
                job: _Job = pipe.recv()
                with redirect_stderr(io.StringIO()) as log:
                    record = referee_game(replace(job.spec, rated=False), cache.agents(job))
                outcome = Outcome.of(job.fixture, record)
                pipe.send(Played(outcome, record.to_json(), record.ejections, log.getvalue()))
    finally:
        sys.stderr = io.StringIO()
        cache.shrink(0)
