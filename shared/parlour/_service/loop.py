"""The loop of every service: receive, decide, commit, publish."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar, Final

import msgspec
import structlog
from msgspec.structs import replace
from redis import RedisError

from parlour._amqp.bus import Delivery
from parlour._service import metrics
from parlour._service.intake import Intake, Received
from parlour._service.logs import fault_location
from parlour._service.usage import WAITING_SECONDS
from parlour._service.wiring import Replica
from parlour._store.archive import DatabaseAway
from parlour._store.committer import REDIS_SECONDS
from parlour._store.stored_accounts import report_flooder
from parlour._store.stored_erasures import just_erased
from parlour.errors import ParlourError
from parlour.messages.operations import Vitals

SWEEP_SECONDS: Final = 1.0
"""The time between two checks of Redis for work that no message announced."""

log = structlog.get_logger()


class Service(ABC):
    decoder: ClassVar[msgspec.json.Decoder[Any]]
    """Reads the messages that this service takes."""
    cycle_seconds: ClassVar[float] = 0.01
    """The time that one cycle may spend taking requests from the queue."""

    def __init__(self, replica: Replica) -> None:
        self.name = replica.service
        self.replica = replica.id
        self.store = replica.store
        self.bus = replica.bus
        self.intake = Intake(self.bus, self.decoder)
        self.is_stopping = False
        self._health_file = replica.health_file
        self._has_work = asyncio.Event()
        self._is_paused = False
        self._alarm: asyncio.TimerHandle | None = None

    @abstractmethod
    async def handle(self, received: Iterator[Received]) -> None:
        """Decide, commit, and only then publish.

        A message's sender is charged for the time until the next is taken from `received`.
        """

    @abstractmethod
    async def sweep(self, replicas: set[str]) -> None:
        """Do what Redis says is due. `replicas` are this service's running replicas."""

    def receive(self, delivery: Delivery, item: msgspec.Raw) -> None:
        """Called for each message as it arrives, even in mid-cycle."""
        self.intake.enqueue(delivery, item)

    async def prepare(self, stored_format: int) -> None:  # noqa: B027
        """Called before the first cycle, and again after an outage."""

    def forget(self) -> None:  # noqa: B027
        """A cycle failed: drop any state in memory that Redis may not hold."""

    def vitals(self) -> Vitals:
        backlog, self.intake.longest_wait = self.intake.longest_wait, 0.0
        return Vitals(self.name, self.replica, backlog=round(backlog, 3))

    def wake(self) -> None:
        """Have `handle` called again without waiting for a message."""
        self._has_work.set()

    async def run(self) -> None:
        await self.bus.open(self._on_delivery, wait=True)
        log.info("started", replica=self.replica)
        working = asyncio.create_task(self._work())
        try:
            await asyncio.shield(working)
        finally:
            # When told to stop, it finishes its cycle, so that what is committed is announced.
            self.is_stopping = True
            self.wake()
            await asyncio.wait([working], timeout=REDIS_SECONDS)
            with suppress(RedisError):
                await self.store.retire(self.replica)
            log.info("stopped", replica=self.replica)
            await self.bus.close()
            await self.store.close()

    async def _work(self) -> None:
        while not self.is_stopping:
            try:
                await self._serve()
            except RedisError as error:
                self.forget()
                await self._wait_for_store(error)
            except DatabaseAway:
                self.forget()
                await asyncio.sleep(SWEEP_SECONDS / 10)
            except ParlourError:
                raise
            except Exception as error:  # nothing of the cycle was stored, and its senders ask again
                self.forget()
                log.error("a cycle failed", fault=fault_location(error))
                await asyncio.sleep(SWEEP_SECONDS / 10)

    async def _serve(self) -> None:
        await self.prepare(await self.store.check_format())
        next_sweep = 0.0
        while not self.is_stopping:
            if time.monotonic() >= next_sweep:
                next_sweep = time.monotonic() + SWEEP_SECONDS
                asyncio.get_running_loop().call_later(SWEEP_SECONDS + 0.01, self.wake)
                if self.bus.is_connected:
                    await self._sweep()
            await self._has_work.wait()
            self._has_work.clear()
            await self.handle(self.intake.turns(self.cycle_seconds))
            await self.bus.flush()
            self._wake_for_requests()
        await self.handle(iter(()))

    def _wake_for_requests(self) -> None:
        if self.intake.queue and self.intake.queue.is_ready:
            self.wake()
        elif self.intake.queue:
            if self._alarm:
                self._alarm.cancel()
            self._alarm = asyncio.get_running_loop().call_later(WAITING_SECONDS / 2, self.wake)

    async def _sweep(self) -> None:
        await self.store.check_not_restored()
        heaviest = metrics.report_busiest_accounts(self.intake.usage)
        for name in await just_erased(self.store, heaviest):
            del heaviest[name]
        vitals = replace(self.vitals(), heaviest=heaviest, problem=self.store.archive.problem)
        metrics.BACKLOG.set(vitals.backlog)
        while self.intake.flood_meter.flooders:
            flooder = self.intake.flood_meter.flooders.pop()
            log.warning("flooding", player=flooder)
            await report_flooder(self.store, flooder, self.name)
        with suppress(DatabaseAway):
            await self.sweep(await self.store.beat(vitals))
        if self.store.archive.problem:
            with suppress(DatabaseAway):  # so that it looks whether the database is back
                await self.store.archive.run(lambda _: None)
        self._health_file.touch()

    async def _wait_for_store(self, error: RedisError) -> None:
        metrics.STORE_FAILURES.inc()
        log.error("play is stopped until Redis can write again", reason=str(error)[:200])
        self._is_paused = True  # requests are dropped meanwhile, and their senders ask again
        self.intake.queue.clear()
        while self._is_paused and not self.is_stopping:
            await asyncio.sleep(SWEEP_SECONDS / 2)
            with suppress(RedisError):
                await self.store.check_writable()
                await self.store.check_format()
                self._is_paused = False
                log.info("play resumes")

    def _on_delivery(self, delivery: Delivery) -> None:
        if not self._is_paused:
            metrics.BODIES.inc()
            self.intake.take(delivery, self.receive)
            self._has_work.set()
