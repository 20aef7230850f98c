"""One connection to the broker, which gathers messages into lists and mends itself."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final, NamedTuple, cast

import aio_pika
from aio_pika.abc import AbstractChannel
from aiormq import Channel as RawChannel
from aiormq import ProbableAuthenticationError
from aiormq.abc import DeliveredMessage
from yarl import URL

from parlour._hall import frames, wire
from parlour._hall.routes import Route
from parlour._hall.tolerance import tolerate_bad_properties
from parlour.errors import ParlourError
from parlour.messages import Message

HEARTBEAT: Final = 5
RETRY: Final = 0.5
CONNECT_TIMEOUT: Final = 10

log = logging.getLogger("parlour.bus")


class Delivery(NamedTuple):
    sender: str
    """The broker has checked it."""
    reply_to: str | None
    body: bytes
    arrived: float


class Bus:
    """Messages are transient: what is posted while the broker is away is dropped.

    aio-pika's robust connection forgets consumers on the raw channel, which is the fast one,
    so the bus reconnects by itself. `prepare` returns the queues to consume each time.
    """

    def __init__(
        self,
        url: str,
        prepare: Callable[[AbstractChannel], Awaitable[list[str]]],
        deliver: Callable[[Delivery], None],
    ) -> None:
        self._url = _broker_url(url)
        self.user = self._url.user or ""
        self.is_connected = False
        self.connections = 0
        self._prepare = prepare
        self._deliver = deliver
        self._outbox: defaultdict[Route, list[bytes]] = defaultdict(list)
        self._wake = asyncio.Event()
        self._closing = False
        self._task: asyncio.Task[None] | None = None
        tolerate_bad_properties()

    async def open(self, *, patient: bool) -> None:
        """Connect. A patient bus waits for a broker that is not there yet; another raises."""
        first: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._task = asyncio.create_task(self._stay_connected(first, patient))
        await first

    async def close(self) -> None:
        """Send what has gathered, and disconnect."""
        self._closing = True
        self._wake.set()
        if self._task is not None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._task, 2)

    def post(self, route: Route, message: Message) -> None:
        if self.is_connected:
            self._outbox[route].append(wire.encode(message))
            self._wake.set()

    async def flush(self) -> None:
        """Let what has been posted go out before more work holds up the event loop."""
        if self._outbox:
            await asyncio.sleep(0)  # for `_publish`
            await asyncio.sleep(0)  # for aiormq's writer

    async def _stay_connected(self, first: asyncio.Future[None], patient: bool) -> None:
        complaint = None
        while not self._closing:
            try:
                await self._converse(first)
            except Exception as error:
                problem = self._explain(error)
                if not first.done() and not patient:
                    first.set_exception(problem)
                    return
                if (self.connections, problem.code) != complaint:
                    complaint = self.connections, problem.code
                    log.warning("%s; trying again", problem)
                await asyncio.sleep(RETRY)

    async def _converse(self, first: asyncio.Future[None]) -> None:
        connection = await aio_pika.connect(self._url, timeout=CONNECT_TIMEOUT)
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT):
                channel = await connection.channel(publisher_confirms=False)
                raw = cast("RawChannel", await channel.get_underlay_channel())
                raw.closing.add_done_callback(self._on_closed)
                self.is_connected = True
                for queue in await self._prepare(channel):
                    await raw.basic_consume(queue, self._on_message, no_ack=True)
            self.connections += 1
            if not first.done():
                first.set_result(None)
            else:
                log.info("connected again")
            await self._publish(raw)
        finally:
            self.is_connected = False
            self._outbox.clear()
            with suppress(Exception):
                await connection.close()

    async def _publish(self, channel: RawChannel) -> None:
        while self._outbox or not self._closing:
            await self._wake.wait()
            self._wake.clear()
            outbox, self._outbox = self._outbox, defaultdict(list)
            bodies = ((route, body) for route in outbox for body in wire.pack(outbox[route]))
            await frames.publish(channel, self.user, bodies, wait=self._closing)

    def _on_closed(self, closing: asyncio.Future[None]) -> None:
        if not closing.cancelled():
            closing.exception()  # read, so that asyncio does not report it
        self._wake.set()

    async def _on_message(self, message: DeliveredMessage) -> None:
        properties = message.header.properties
        if properties.user_id:
            self._deliver(
                Delivery(properties.user_id, properties.reply_to, message.body, time.monotonic())
            )

    def _explain(self, error: Exception) -> ParlourError:
        where = f"{self._url.host}:{self._url.port or 5672}"
        if isinstance(error, ProbableAuthenticationError):
            return ParlourError("refused", f"the hall at {where} refuses this name or password")
        return ParlourError(
            "unreachable", f"cannot reach the hall at {where}: {error or type(error).__name__}"
        )


def _broker_url(text: str) -> URL:
    with suppress(ValueError):
        url = URL(text.strip())
        if url.scheme in ("amqp", "amqps") and url.host and url.user and url.password:
            return url.with_query({"heartbeat": HEARTBEAT, **url.query})
    raise ParlourError("bad-url", "a hall's URL looks like amqp://NAME:PASSWORD@HOST:PORT/")
