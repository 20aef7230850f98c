"""Who is connected: an account whose inbox has a reader."""

import asyncio
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Final

import aio_pika
from aio_pika.abc import AbstractChannel, AbstractConnection
from aiormq import AMQPError, ChannelInvalidStateError, ChannelNotFoundEntity

from parlour._hall.routes import inbox_queue

PATIENCE: Final = 2.0


class Presence:
    """It has a connection of its own, since asking after an unknown inbox closes the channel."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connection: AbstractConnection | None = None
        self._channel: AbstractChannel | None = None
        self._missed_since: dict[str, float | None] = {}

    def is_connected(self, account: str) -> bool:
        return self._missed_since.get(account, 0.0) is None

    def missed_for(self, account: str) -> float:
        """Seconds, counted only while the arena could tell, so that no outage is charged."""
        since = self._missed_since.get(account)
        return 0.0 if since is None else time.monotonic() - since

    def forget(self) -> None:
        self._missed_since = {}

    async def survey(self, accounts: Iterable[str]) -> None:
        readers, now = await self.readers(set(accounts)), time.monotonic()
        self._missed_since = {
            name: None if count else self._missed_since.get(name) or now
            for name, count in (readers or {}).items()
        }

    async def readers(self, accounts: Collection[str]) -> dict[str, int | None] | None:
        """For each inbox its readers, or None if there is none. None while the broker is away."""
        try:
            return {name: await asyncio.wait_for(self._count(name), PATIENCE) for name in accounts}
        except (AMQPError, ChannelInvalidStateError, OSError, RuntimeError):
            await self.close()
            return None

    async def close(self) -> None:
        connection, self._connection, self._channel = self._connection, None, None
        if connection is not None:
            with suppress(Exception):
                await asyncio.wait_for(connection.close(), PATIENCE)

    async def _count(self, account: str) -> int | None:
        self._connection = self._connection or await aio_pika.connect(self._url)
        self._channel = self._channel or await self._connection.channel(publisher_confirms=False)
        try:
            queue = await self._channel.declare_queue(inbox_queue(account), passive=True)
        except ChannelNotFoundEntity:
            self._channel = None
            return None
        return queue.declaration_result.consumer_count
