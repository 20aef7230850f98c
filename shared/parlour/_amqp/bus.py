"""One connection to the broker. It gathers messages into lists, and reconnects by itself."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final, NamedTuple, cast

from aiormq import Channel as RawChannel
from aiormq import ProbableAuthenticationError
from yarl import URL

from parlour._amqp.frames import Channel, message_frames
from parlour._amqp.link import Link, alarm_error
from parlour._amqp.queues import BroadcastQueue, ClientQueues, ServiceQueues
from parlour._protocol.names import HALL, VISITOR
from parlour._protocol.routes import COMMANDS, Route
from parlour._protocol.wire import encode_json, pack_bodies
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import Done, Message

HEARTBEAT_SECONDS: Final = 5
RETRY_SECONDS: Final = 0.5
CONNECT_SECONDS: Final = 10
ALARM_CHECK_SECONDS: Final = 2.0
_NOBODY: Final = Route(COMMANDS, "nobody")

log = logging.getLogger("parlour.bus")


class Delivery(NamedTuple):
    sender: str
    """The broker has checked that this user really sent the message."""
    reply_to: str | None
    """This is always a direct reply-to key that the broker made, or None."""
    body: bytes
    arrived: float


class Bus:
    """Messages are transient: what is posted while the broker is away or blocks is dropped.

    aio-pika's robust connection forgets consumers on the raw channel, which is the fast one,
    so the bus reconnects by itself.
    """

    def __init__(self, url: str, queues: ClientQueues | ServiceQueues | BroadcastQueue) -> None:
        self._url = read_url(url)
        self.user = self._url.user or ""
        self.is_connected = False
        """Whether the broker takes messages from this bus."""
        self.alarm: ParlourError | None = None
        """Why the broker blocks this bus, if it does."""
        self.connections = 0
        """This rises whenever sending resumes. A change means that messages may have been lost."""
        self.on_write: Callable[[Route, int], None] | None = None
        """Called with the route and the size of each body that goes out."""
        self._queues = queues
        self._outbox: defaultdict[Route, list[bytes]] = defaultdict(list)
        self._link: Link
        self._channel: Channel
        self._has_ended = asyncio.Event()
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
        self.write()
        self._has_ended.set()
        if self._task is not None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._task, 2)

    def post(self, route: Route, message: Message) -> int:
        """Queue a message to be sent, and return its size."""
        encoded = encode_json(message)
        self.post_encoded([(route, encoded)])
        return len(encoded)

    def post_encoded(self, messages: list[tuple[Route, bytes]]) -> None:
        if self.is_connected:
            outbox = self._outbox
            if not outbox:
                asyncio.get_running_loop().call_soon(self.write)
            for route, message in messages:
                outbox[route].append(message)

    async def flush(self) -> None:
        """Let what has been posted go out, and what has come be read, before there is more work."""
        self.write()
        await asyncio.sleep(0)
        while self.is_connected and self._link.is_full:  # noqa: ASYNC110
            await asyncio.sleep(0.001)

    def write(self) -> None:
        """Send what has been posted, which otherwise goes when the event loop next runs."""
        if not self._outbox:
            return
        outbox, self._outbox, frames = self._outbox, defaultdict(list), []
        for route, messages in outbox.items():
            for body in pack_bodies(messages):
                frames.append(message_frames(self._channel, route, body))
                if self.on_write:
                    self.on_write(route, len(body))
        self._link.write(b"".join(frames))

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
        self._link = Link(self._on_message, self._on_alarm)
        connection = await self._link.connect(self._url, CONNECT_SECONDS)
        checking, has_ended = None, asyncio.Event()
        self._has_ended = has_ended
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                channel = await connection.channel(publisher_confirms=False)
                raw = cast("RawChannel", await channel.get_underlay_channel())
                raw.closing.add_done_callback(partial(_note_end, has_ended))
                self._channel = Channel(raw.number, self.user, raw.max_content_size)
                self.is_connected = True
                queues = await self._queues.prepare(channel, self.user)
                if self.user in (HALL, VISITOR):
                    self._link.write(message_frames(self._channel, _NOBODY, b""))
                    checking = asyncio.create_task(self._check_for_alarms())
                for queue in queues:  # the link takes their messages before aiormq sees them
                    await raw.basic_consume(queue, lambda _: asyncio.sleep(0), no_ack=True)
            self.connections += 1
            if not first.done():
                first.set_result(None)
            else:
                log.info("connected again")
            if not self._closing:
                await has_ended.wait()
            if not self._closing:
                raise ConnectionError("the connection was closed")
        finally:
            self.is_connected = False
            self._outbox.clear()
            if checking:
                checking.cancel()
            with suppress(Exception):
                await connection.close()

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

    def _on_message(self, sender: str | None, key: str | None, body: bytes) -> None:
        if sender:
            reply_to = key if key and self._queues.may_reply_to(key) else None
            try:
                self._deliver(Delivery(sender, reply_to, body, time.monotonic()))
            except Exception as error:  # the text of a service's fault may name a hidden card
                is_shown = self.user != HALL
                log.error("a message failed with %s", type(error).__name__, exc_info=is_shown)


def _note_end(has_ended: asyncio.Event, closing: asyncio.Future[None]) -> None:
    if not closing.cancelled():
        closing.exception()  # read, so that asyncio does not report it
    has_ended.set()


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
