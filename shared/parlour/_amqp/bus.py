"""One connection to the broker. It gathers messages into lists, and reconnects by itself."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Final, NamedTuple, cast

import aio_pika
from aiormq import Channel as RawChannel
from aiormq import ProbableAuthenticationError
from aiormq.abc import DeliveredMessage
from yarl import URL

from parlour._amqp import frames
from parlour._amqp.alarms import alarm_error, watch_alarms
from parlour._amqp.queues import ClientQueues, ServiceQueues
from parlour._protocol import COMMANDS, HALL, VISITOR, Route, encode_json, pack_bodies
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages import Done, Message

HEARTBEAT_SECONDS: Final = 5
RETRY_SECONDS: Final = 0.5
CONNECT_SECONDS: Final = 10
ALARM_CHECK_SECONDS: Final = 2.0
_NOBODY: Final = Route(COMMANDS, "nobody")

log = logging.getLogger("parlour.bus")


class Delivery(NamedTuple):
    sender: str
    """The broker has checked it."""
    reply_to: str | None
    """Only ever a direct reply-to key that the broker made."""
    body: bytes
    arrived: float


class Bus:
    """Messages are transient: what is posted while the broker is away or blocks is dropped.

    aio-pika's robust connection forgets consumers on the raw channel, which is the fast one,
    so the bus reconnects by itself.
    """

    def __init__(self, url: str, queues: ClientQueues | ServiceQueues) -> None:
        self._url = read_url(url)
        self.user = self._url.user or ""
        self.is_connected = False
        """Whether the broker takes messages from it."""
        self.alarm: ParlourError | None = None
        """Why the broker blocks it."""
        self.connections = 0
        """Rises whenever it can send again, so a change means that messages may have been lost."""
        self._queues = queues
        self._outbox: defaultdict[Route, list[bytes]] = defaultdict(list)
        self._wake = asyncio.Event()
        self._closing = False
        self._task: asyncio.Task[None] | None = None

    async def open(self, deliver: Callable[[Delivery], None], *, wait: bool) -> None:
        """Connect, and call `deliver` for each body. Without `wait`, an absent broker raises."""
        self._deliver = deliver
        first: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._task = asyncio.create_task(self._stay_connected(first, wait))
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
            self._outbox[route].append(encode_json(message))
            self._wake.set()

    async def flush(self) -> None:
        """Let what has been posted go out before more work holds up the event loop."""
        if self._outbox:
            await asyncio.sleep(0)  # for `_publish`
            await asyncio.sleep(0)  # for aiormq's writer

    async def _stay_connected(self, first: asyncio.Future[None], wait: bool) -> None:
        last_problem = None
        while not self._closing:
            try:
                await self._run_connection(first)
            except Exception as error:
                problem = self.alarm or explain(self._url, error)
                self.alarm = None
                if not first.done() and not wait:
                    first.set_exception(problem)
                    return
                if (self.connections, problem.code) != last_problem:
                    last_problem = self.connections, problem.code
                    log.warning("%s; trying again", problem)
                await asyncio.sleep(RETRY_SECONDS)

    async def _run_connection(self, first: asyncio.Future[None]) -> None:
        connection = await aio_pika.connect(self._url, timeout=CONNECT_SECONDS)
        checking = None
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                channel = await connection.channel(publisher_confirms=False)
                raw = cast("RawChannel", await channel.get_underlay_channel())
                raw.closing.add_done_callback(self._on_closed)
                watch_alarms(raw.connection, self._on_alarm)
                self.is_connected = True
                queues = await self._queues.prepare(channel, self.user)
                if self.user in (HALL, VISITOR):
                    await frames.publish(raw, self.user, [(_NOBODY, b"")], wait=False)
                    checking = asyncio.create_task(self._check_for_alarms())
                for queue in queues:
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
            if checking:
                checking.cancel()
            with suppress(Exception):
                await connection.close()

    async def _publish(self, channel: RawChannel) -> None:
        while self._outbox or not self._closing:
            await self._wake.wait()
            self._wake.clear()
            outbox, self._outbox = self._outbox, defaultdict(list)
            bodies = ((route, body) for route in outbox for body in pack_bodies(outbox[route]))
            await frames.publish(channel, self.user, bodies, wait=self._closing)

    async def _check_for_alarms(self) -> None:
        """The broker tells only those who publish, and an idle service's health must show it."""
        while True:
            await asyncio.sleep(ALARM_CHECK_SECONDS)
            self.post(_NOBODY, Done())

    def _on_alarm(self, reason: str | None) -> None:
        self.alarm = None if reason is None else alarm_error(reason)
        self.is_connected = reason is None
        if self.alarm:
            log.warning("%s", self.alarm)
        else:
            self.connections += 1
            log.info("RabbitMQ takes messages again")

    def _on_closed(self, closing: asyncio.Future[None]) -> None:
        if not closing.cancelled():
            closing.exception()  # read, so that asyncio does not report it
        self._wake.set()

    async def _on_message(self, message: DeliveredMessage) -> None:
        properties = message.header.properties
        if properties.user_id:
            key = properties.reply_to
            reply_to = key if key and self._queues.may_reply_to(key) else None
            self._deliver(Delivery(properties.user_id, reply_to, message.body, time.monotonic()))


def explain(url: URL, error: Exception) -> ParlourError:
    where = f"{url.host}:{url.port or (5671 if url.scheme == 'amqps' else 5672)}"
    if isinstance(error, ProbableAuthenticationError):
        return ParlourError(ErrorCode.REFUSED, f"the hall at {where} refuses this name or password")
    reason = str(error) or type(error).__name__
    if isinstance(error, TimeoutError):
        reason = "no answer; the network may be down, or its broker out of open files"
    return ParlourError(ErrorCode.UNREACHABLE, f"cannot reach the hall at {where}: {reason}")


def silence_amqp_logs() -> None:
    """The bus reports a lost connection itself, and aiormq's own logs can hold bodies."""
    for name in ("aiormq", "aio_pika"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


def read_url(text: str) -> URL:
    with suppress(ValueError):
        url = URL(text.strip())
        if url.scheme in ("amqp", "amqps") and url.host and url.user and url.password:
            return url.with_query({"heartbeat": HEARTBEAT_SECONDS, **url.query})
    raise ParlourError(ErrorCode.BAD_URL, "a hall's URL looks like amqp://NAME:PASSWORD@HOST:PORT/")
