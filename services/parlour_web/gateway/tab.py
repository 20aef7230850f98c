"""The outgoing messages of one page. Sending never waits, so a slow page delays no other."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from parlour._protocol.wire import encode_json
from parlour.messages import Message

MAX_BACKLOG_BYTES: Final = 2 << 20


class Tab:
    def __init__(self, write: Callable[[bytes], Awaitable[None]], drop: Callable[[], None]) -> None:
        self.drop = drop
        """Cut the connection. The page connects again by itself, and starts afresh."""
        self._write = write
        self._backlog: list[bytes] = []
        self._backlog_bytes = 0
        self._has_backlog = asyncio.Event()

    def send(self, message: Message) -> None:
        self.send_encoded(encode_json(message))

    def send_encoded(self, message: bytes) -> None:
        self._backlog_bytes += len(message)
        if self._backlog_bytes > MAX_BACKLOG_BYTES:
            self._backlog.clear()
            self.drop()
        else:
            self._backlog.append(message)
            self._has_backlog.set()

    def discard_backlog(self) -> None:
        self._backlog, self._backlog_bytes = [], 0

    async def keep_writing(self) -> None:
        with suppress(ConnectionError):
            while await self._has_backlog.wait():
                await self.flush()

    async def flush(self) -> None:
        """Write all that has gathered, as one list."""
        self._has_backlog.clear()
        messages, self._backlog, self._backlog_bytes = self._backlog, [], 0
        await self._write(b"[%b]" % b",".join(messages))
