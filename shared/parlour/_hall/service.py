"""The loop of every service: receive, decide, commit, publish."""

import asyncio
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar, Final, NamedTuple

import msgspec
import structlog
from aio_pika.abc import AbstractChannel
from redis import RedisError

from parlour._hall import metrics, routes, wire
from parlour._hall.bus import Bus, Delivery
from parlour._hall.direct_reply import brokers_node, node_of
from parlour._hall.logs import whereabouts
from parlour._hall.meter import BYTES_PER_MESSAGE, Meter
from parlour._hall.nudges import Nudge
from parlour._hall.settings import Settings, setting
from parlour._hall.store import TIMEOUT, Store
from parlour._names import HALL
from parlour.errors import ParlourError
from parlour.messages import Error
from parlour.messages.operations import Vitals

SWEEP: Final = 1.0
"""Seconds between looks in Redis for work that no message announced."""
FLOODERS: Final = "owed:suspensions"
"""A hash of the accounts that the table manager is yet to suspend."""

log = structlog.get_logger()


class Received(NamedTuple):
    delivery: Delivery
    message: Any


class Service(ABC):
    decoder: ClassVar[msgspec.json.Decoder[Any]]
    """Reads the messages that this service takes."""
    is_public: ClassVar[bool] = True
    """Whether players may publish to its shared queue, with its name as the routing key."""

    counts_requests: ClassVar[bool] = True
    """Whether every message counts towards a flood, or only those that it cannot read."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.replica = f"{name}.{secrets.token_hex(4)}"
        self.store = Store(setting("PARLOUR_REDIS_URL"))
        self.bus = Bus(settings.broker_url, self._declare, self._on_delivery)
        self.meter = Meter()
        self.backlog = 0.0
        self._settings = settings
        self._mailbox: list[Delivery] = []
        self._has_mail = asyncio.Event()
        self._is_stopping = False
        self._node: bytes | None = None

    @abstractmethod
    async def handle(self, received: Iterator[Received]) -> None:
        """Decide on all that has arrived, commit, and only then publish."""

    @abstractmethod
    async def sweep(self, replicas: set[str]) -> None:
        """Do what Redis says is due. `replicas` are those of this service that live."""

    def forget(self) -> None:  # noqa: B027
        """A cycle failed: let go of whatever in memory Redis may not hold."""

    def vitals(self) -> Vitals:
        return Vitals(self.name, self.replica, backlog=round(self.backlog, 3))

    def hurry(self) -> None:
        """Have `handle` called again without waiting for a message."""
        self._has_mail.set()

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
        self.bus.post(routes.to_sender(delivery.sender, delivery.reply_to), reply)

    async def run(self) -> None:
        await self.bus.open(patient=True)
        log.info("started", replica=self.replica)
        working = asyncio.create_task(self._work())
        try:
            await asyncio.shield(working)
        finally:
            # Told to stop, it finishes the cycle in hand, so what is committed is also announced.
            self._is_stopping = True
            self.hurry()
            await asyncio.wait([working], timeout=TIMEOUT)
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
                log.error("a cycle failed", fault=whereabouts(error))
                await asyncio.sleep(SWEEP / 10)

    async def _serve(self) -> None:
        await self.store.check_format()
        next_sweep = 0.0
        while not self._is_stopping:
            if time.monotonic() >= next_sweep:
                next_sweep = time.monotonic() + SWEEP
                asyncio.get_running_loop().call_later(SWEEP + 0.01, self.hurry)
                if self.bus.is_connected:
                    await self._sweep()
            await self._has_mail.wait()
            self._has_mail.clear()
            deliveries, self._mailbox = self._mailbox, []
            if deliveries:
                metrics.BODIES.inc(len(deliveries))
                self.backlog = time.monotonic() - deliveries[0].arrived
            await self.handle(self._read(deliveries))

    async def _sweep(self) -> None:
        vitals, self.backlog = self.vitals(), 0.0
        metrics.BACKLOG.set(vitals.backlog)
        while self.meter.flooders:
            flooder = self.meter.flooders.pop()
            log.warning("flooding", player=flooder)
            await self.store.redis.hset(FLOODERS, flooder, msgspec.json.encode(self.name))
        await self.sweep(await self.store.beat(vitals))
        self._settings.health_file.touch()

    async def _wait_for_store(self, error: RedisError) -> None:
        metrics.STORE_FAILURES.inc()
        log.error("play is stopped until Redis can write again", reason=str(error)[:200])
        while not self._is_stopping:
            await asyncio.sleep(SWEEP / 2)
            self._mailbox.clear()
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
                if len(delivery.body) > wire.MAX_BODY_BYTES and delivery.sender != HALL:
                    raise ParlourError(
                        "too-large", f"a body is at most {wire.MAX_BODY_BYTES} bytes"
                    )
                items = wire.unpack(delivery.body)
            except ParlourError as error:
                self.meter.charge(delivery.sender, delivery.arrived, weight)
                self.refuse(delivery, error, {})
                continue
            if self.counts_requests or not items:
                self.meter.charge(delivery.sender, delivery.arrived, weight + max(1, len(items)))
            for item in items:
                try:
                    message = wire.decode(item, self.decoder)
                    if isinstance(message, Nudge) and delivery.sender != HALL:
                        raise ParlourError("forbidden", "only the hall may send that")
                except ParlourError as error:
                    self.refuse(delivery, error, wire.salvage(item))
                else:
                    yield Received(delivery, message)

    def _on_delivery(self, delivery: Delivery) -> None:
        if delivery.reply_to and not (self._node and node_of(delivery.reply_to) == self._node):
            delivery = delivery._replace(reply_to=None)
        self._mailbox.append(delivery)
        self._has_mail.set()

    async def _declare(self, channel: AbstractChannel) -> list[str]:
        commands = await channel.declare_exchange(routes.COMMANDS, durable=True)
        services = await channel.declare_exchange(routes.SERVICES, durable=True)
        limits: dict[str, Any] = routes.SERVICE_QUEUE_ARGUMENTS
        shared = await channel.declare_queue(f"parlour.{self.name}", durable=True, arguments=limits)
        await shared.bind(services, self.name)
        if self.is_public:
            await shared.bind(commands, self.name)
        own = await channel.declare_queue(exclusive=True, arguments=limits)
        self._node = await brokers_node(channel, own)
        await own.bind(commands, self.replica)
        await own.bind(services, self.replica)
        await own.bind(services, routes.to_all_replicas(self.name).key)
        return [own.name, shared.name]
