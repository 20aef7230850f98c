"""Asks the broker how many connections read an account's inbox."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import Final

import aio_pika
from aio_pika.abc import AbstractChannel, AbstractConnection
from aiormq import AMQPError, ChannelInvalidStateError, ChannelNotFoundEntity

from parlour._protocol.routes import inbox_queue

TIMEOUT_SECONDS: Final = 2.0


class InboxProbe:
    """It has a connection of its own, since asking for an unknown inbox closes the channel."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connection: AbstractConnection | None = None
        self._channel: AbstractChannel | None = None

    async def readers(self, accounts: Collection[str]) -> dict[str, int | None] | None:
        """Count each inbox's readers (None for no inbox). Return None while the broker is away."""
        try:
            return {
                name: await asyncio.wait_for(self._count(name), TIMEOUT_SECONDS)
                for name in accounts
            }
        except (AMQPError, ChannelInvalidStateError, OSError, RuntimeError):
            await self.close()
            return None

    async def close(self) -> None:
        connection, self._connection, self._channel = self._connection, None, None
        if connection is not None:
            with suppress(Exception):
                await asyncio.wait_for(connection.close(), TIMEOUT_SECONDS)

    async def _count(self, account: str) -> int | None:
        self._connection = self._connection or await aio_pika.connect(self._url)
        self._channel = self._channel or await self._connection.channel(publisher_confirms=False)
        try:
            queue = await self._channel.declare_queue(inbox_queue(account), passive=True)
        except ChannelNotFoundEntity:
            self._channel = None
            return None
        return queue.declaration_result.consumer_count
