"""The loop of every service: receive, decide, commit, publish."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar, Final, NamedTuple

import msgspec
import structlog
from redis import RedisError

from parlour._amqp import Delivery
from parlour._protocol import (
    HALL,
    MAX_BODY_BYTES,
    decode_json,
    readable_fields,
    to_sender,
    unpack_body,
)
from parlour._service import metrics
from parlour._service.flood import BYTES_PER_MESSAGE, FloodMeter
from parlour._service.internal_messages import InternalMessage
from parlour._service.logs import fault_location
from parlour._service.store import REDIS_SECONDS
from parlour._service.wiring import Replica
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Error
from parlour.messages.operations import Vitals

SWEEP_SECONDS: Final = 1.0
"""Between checks of Redis for work that no message announced."""
FLOODERS: Final = "owed:suspensions"
"""A hash of the accounts that the table manager is yet to suspend."""

log = structlog.get_logger()


class Received(NamedTuple):
    delivery: Delivery
    message: Any


class Service(ABC):
    decoder: ClassVar[msgspec.json.Decoder[Any]]
    """Reads the messages that this service takes."""
    counts_requests: ClassVar[bool] = True
    """Whether every message counts towards a flood, or only those that it cannot read."""

    def __init__(self, replica: Replica) -> None:
        self.name = replica.service
        self.replica = replica.id
        self.store = replica.store
        self.bus = replica.bus
        self.meter = FloodMeter()
        self.backlog = 0.0
        self._health_file = replica.health_file
        self._pending: list[Delivery] = []
        self._has_work = asyncio.Event()
        self._is_stopping = False

    @abstractmethod
    async def handle(self, received: Iterator[Received]) -> None:
        """Decide on all that has arrived, commit, and only then publish."""

    @abstractmethod
    async def sweep(self, replicas: set[str]) -> None:
        """Do what Redis says is due. `replicas` are this service's running replicas."""

    def forget(self) -> None:  # noqa: B027
        """A cycle failed: drop any state in memory that Redis may not hold."""

    def vitals(self) -> Vitals:
        return Vitals(self.name, self.replica, backlog=round(self.backlog, 3))

    def wake(self) -> None:
        """Have `handle` called again without waiting for a message."""
        self._has_work.set()

    def refuse(self, delivery: Delivery, error: ParlourError, fields: dict[str, Any]) -> None:
        """Answer a message that could not be read, of which `fields` is what is left."""
        metrics.REFUSALS.inc()
        self.meter.charge(delivery.sender, delivery.arrived)
        request = fields.get("id")
        reply = Error(
            id=request[:64] if isinstance(request, str) else "",
            code=error.code,
            message=error.message,
        )
        self.bus.post(to_sender(delivery.sender, delivery.reply_to), reply)

    async def run(self) -> None:
        await self.bus.open(self._on_delivery, wait=True)
        log.info("started", replica=self.replica)
        working = asyncio.create_task(self._work())
        try:
            await asyncio.shield(working)
        finally:
            # When told to stop, it finishes its cycle, so that what is committed is announced.
            self._is_stopping = True
            self.wake()
            await asyncio.wait([working], timeout=REDIS_SECONDS)
            with suppress(RedisError):
                await self.store.retire(self.replica)
            log.info("stopped", replica=self.replica)
            await self.bus.close()
            await self.store.close()

    async def _work(self) -> None:
        while not self._is_stopping:
            try:
                await self._serve()
            except RedisError as error:
                self.forget()
                await self._wait_for_store(error)
            except ParlourError:
                raise
            except Exception as error:  # nothing of the cycle was stored, and its senders ask again
                self.forget()
                log.error("a cycle failed", fault=fault_location(error))
                await asyncio.sleep(SWEEP_SECONDS / 10)

    async def _serve(self) -> None:
        await self.store.check_format()
        next_sweep = 0.0
        while not self._is_stopping:
            if time.monotonic() >= next_sweep:
                next_sweep = time.monotonic() + SWEEP_SECONDS
                asyncio.get_running_loop().call_later(SWEEP_SECONDS + 0.01, self.wake)
                if self.bus.is_connected:
                    await self._sweep()
            await self._has_work.wait()
            self._has_work.clear()
            deliveries, self._pending = self._pending, []
            if deliveries:
                metrics.BODIES.inc(len(deliveries))
                self.backlog = time.monotonic() - deliveries[0].arrived
            await self.handle(self._read(deliveries))

    async def _sweep(self) -> None:
        await self.store.check_not_restored()
        vitals, self.backlog = self.vitals(), 0.0
        metrics.BACKLOG.set(vitals.backlog)
        while self.meter.flooders:
            flooder = self.meter.flooders.pop()
            log.warning("flooding", player=flooder)
            await self.store.redis.hset(FLOODERS, flooder, msgspec.json.encode(self.name))
        await self.sweep(await self.store.beat(vitals))
        self._health_file.touch()

    async def _wait_for_store(self, error: RedisError) -> None:
        metrics.STORE_FAILURES.inc()
        log.error("play is stopped until Redis can write again", reason=str(error)[:200])
        while not self._is_stopping:
            await asyncio.sleep(SWEEP_SECONDS / 2)
            self._pending.clear()
            with suppress(RedisError):
                await self.store.redis.set("probe", self.replica, ex=1)
                log.info("play resumes")
                return

    def _read(self, deliveries: list[Delivery]) -> Iterator[Received]:
        for delivery in deliveries:
            if self.meter.is_banned(delivery.sender, delivery.arrived):
                continue
            weight = len(delivery.body) // BYTES_PER_MESSAGE
            try:
                if len(delivery.body) > MAX_BODY_BYTES and delivery.sender != HALL:
                    raise ParlourError(
                        ErrorCode.TOO_LARGE, f"a body is at most {MAX_BODY_BYTES} bytes"
                    )
                items = unpack_body(delivery.body)
            except ParlourError as error:
                self.meter.charge(delivery.sender, delivery.arrived, weight)
                self.refuse(delivery, error, {})
                continue
            if self.counts_requests or not items:
                self.meter.charge(delivery.sender, delivery.arrived, weight + max(1, len(items)))
            for item in items:
                try:
                    message = decode_json(item, self.decoder)
                    if isinstance(message, InternalMessage) and delivery.sender != HALL:
                        raise ParlourError(ErrorCode.FORBIDDEN, "only the hall may send that")
                except ParlourError as error:
                    self.refuse(delivery, error, readable_fields(item))
                else:
                    yield Received(delivery, message)

    def _on_delivery(self, delivery: Delivery) -> None:
        self._pending.append(delivery)
        self._has_work.set()
