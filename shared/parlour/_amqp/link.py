"""The socket of a connection. aiormq speaks AMQP over it, and messages bypass aiormq."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Final, cast

import aio_pika
from aiormq.connection import TransportFactory
from pamqp.heartbeat import Heartbeat
from yarl import URL

from parlour._amqp.frames import Deliver, FrameReader
from parlour.errors import ErrorCode, ParlourError

_HEARTBEAT: Final = Heartbeat.marshal()
_HEARTBEAT_SECONDS: Final = 4
"""How often aiormq is told that a busy connection is alive. It waits for 6 s at the least."""


class Link(asyncio.StreamReaderProtocol, TransportFactory):
    def __init__(self, deliver: Deliver, on_alarm: Callable[[str | None], None]) -> None:
        self._stream = asyncio.StreamReader()
        super().__init__(self._stream)
        self.is_full = False
        """Whether the broker reads more slowly than this end writes."""
        self._frames = FrameReader(deliver, on_alarm)
        self._next_heartbeat = time.monotonic() + _HEARTBEAT_SECONDS

    async def connect(self, url: URL, seconds: float) -> aio_pika.Connection:
        connection = aio_pika.Connection(url)
        connection.kwargs["transport_factory"] = self
        try:
            await connection.connect(seconds)
        except BaseException:
            # Otherwise its finaliser may run in a thread, and break an import that is under way.
            await connection.close()
            raise
        return connection

    async def create(
        self, url: URL, **kwargs: Any
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """Open the socket. aiormq calls this."""
        loop = asyncio.get_running_loop()
        tls = await kwargs["ssl_context_provider"].get_context() if url.scheme == "amqps" else None
        self._socket, _ = await loop.create_connection(
            lambda: self, cast("str", url.host), cast("int", url.port), ssl=tls
        )
        return self._stream, asyncio.StreamWriter(self._socket, self, self._stream, loop)

    def write(self, frames: bytes) -> None:
        if not self._socket.is_closing():
            self._socket.write(frames)

    def data_received(self, data: bytes) -> None:
        others = self._frames.feed(data)
        # A busy broker sends no heartbeats, and aiormq would take the connection for dead.
        if not others and self._frames.has_delivered and time.monotonic() > self._next_heartbeat:
            others, self._next_heartbeat = _HEARTBEAT, time.monotonic() + _HEARTBEAT_SECONDS
        if others:
            super().data_received(others)

    def pause_writing(self) -> None:
        self.is_full = True
        super().pause_writing()

    def resume_writing(self) -> None:
        self.is_full = False
        super().resume_writing()


def alarm_error(reason: str) -> ParlourError:
    """While RabbitMQ is short of disk or memory, it reads from nobody who publishes."""
    return ParlourError(
        ErrorCode.ALARM,
        f"the hall's RabbitMQ is {reason or 'short of something'}, "
        "and takes no messages until some is freed",
    )
