"""One of the jobs that a runner does at once, with the worker that does it."""

import asyncio
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final

from parlour._amqp.bus import Bus
from parlour._embedded.worker_process import Done
from parlour._embedded.workers import Worker
from parlour._protocol.routes import to_inbox
from parlour._system.cache import trim_cache
from parlour.messages.games import GameCommand
from parlour_runner.connected_seat import FromPlayer, ToPlayer
from parlour_runner.jobs import ATTEMPTS_BEFORE_VERDICT
from parlour_runner.order import GivenUp, Order, Report

SILENCE_SECONDS: Final = 30.0
"""A worker that has said nothing for this long is frozen."""
TRIAL_SECONDS: Final = 600.0
TRIAL_MOVES: Final = 5000
"""A trial is stuck once it has taken `TRIAL_SECONDS` and the clock's time for this many moves."""
MAX_CACHE_BYTES: Final = 64 << 20
"""The copies and builds of bots that each core keeps from one job to the next."""

_LOST_WORKER: Final = GivenUp("the runner's worker died or froze")


class Slot:
    """`on_report` is called once `report` is set."""

    def __init__(self, bus: Bus, folder: Path, on_report: Callable[[], None]) -> None:
        self.order: Order | None = None
        self.report: Report | None = None
        self.folder = folder
        """Its worker's copies of bots, and their builds."""
        self._bus, self._on_report = bus, on_report
        self._worker: Worker | None = None
        self._began = 0.0
        self._connection = 0
        """The number of the broker's connection when the job began."""
        self.has_connected_bot = False
        """Whether its game has sent anything to a bot that is connected to the hall."""

    def begin(self, order: Order) -> None:
        if self._worker is None:
            loop = asyncio.get_running_loop()
            self._worker = Worker(
                lambda worker, message: loop.call_soon_threadsafe(self._hear, worker, message),
                _without_secrets() | {"PARLOUR_BOT_CACHE": str(self.folder)},
            )
        self.order, self.report, self._began = order, None, time.monotonic()
        self._connection, self.has_connected_bot = self._bus.connections, False
        self._worker.send(order)

    @property
    def seconds(self) -> float:
        """For how long it has had its job."""
        return time.monotonic() - self._began

    def relay(self, player: str, message: GameCommand) -> None:
        order = self.order
        if self._worker and order and order.job.spec and message.game_id == order.alias:
            seated = (seat.name for seat in order.job.spec.seating.seats)
            if player in seated and player not in order.job.versions:
                self._worker.send(FromPlayer(player, message))

    def end_if_stuck(self) -> None:
        if self._worker and self.order and not self.report:
            now = time.monotonic()
            longest = TRIAL_SECONDS + TRIAL_MOVES * self.order.assignment.time.move
            if now - max(self._worker.last_heard, self._began) > SILENCE_SECONDS:
                self._give_up(_LOST_WORKER)
            elif self.order.job.is_trial and now - self._began > longest:
                self._give_up(GivenUp("its trial never ended", attempts=ATTEMPTS_BEFORE_VERDICT))

    def free(self) -> None:
        self.order = self.report = None

    async def trim_cache(self) -> None:
        """Call this only between jobs, when nothing in the cache is in use."""
        await asyncio.to_thread(trim_cache, self.folder, MAX_CACHE_BYTES)

    async def stop(self) -> None:
        """End the worker, and with it any game that it is playing."""
        self.free()
        worker, self._worker = self._worker, None
        if worker:
            worker.kill()
            await asyncio.to_thread(worker.wait)

    def _hear(self, worker: Worker, message: ToPlayer | Done | None) -> None:
        if worker is not self._worker:
            return
        match message:
            case None:
                self._give_up(_LOST_WORKER)
            case ToPlayer(player, notice):
                self._bus.post(to_inbox(player), notice)
                self.has_connected_bot = True
            case Done(report):
                was_away = not self._bus.is_connected or self._connection != self._bus.connections
                if self.has_connected_bot and was_away:
                    report = GivenUp("the broker was away, so a connected bot could not answer")
                self._finish(report)

    def _give_up(self, report: GivenUp) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = None
        self._finish(report)

    def _finish(self, report: Report) -> None:
        if self.order and not self.report:
            self.report = report
            self._on_report()


def _without_secrets() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("PARLOUR_") and name.endswith(("_URL", "_PASSWORD")))
    }
