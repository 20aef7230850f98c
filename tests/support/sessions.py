"""People at a hall, through the client as an application uses it."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from parlour import ParlourError
from parlour.client import Session
from parlour.messages.tables import TimeControl

HOUSE = ["parlour.random"] * 3
SHORT = {"options": {"deals": 1}, "time": TimeControl(move=100)}
"""The terms of a brief game of Dominoes in which nobody runs out of time."""


class People(AsyncExitStack):
    """Each call connects a new account."""

    def __init__(self, hall):
        super().__init__()
        self.hall = hall

    async def __call__(self, label="player"):
        _, url = await self.hall.account(label)
        return await self.enter_async_context(Session(url))

    async def operator(self):
        return await self.enter_async_context(Session(self.hall.url, inbox=False))

    async def host(self, **terms):
        """A handle on a new table of Dominoes, in whose first seat its host sits."""
        session = await self("host")
        handle = await session.create_table("dominoes", **{**SHORT, **terms})
        await handle.connect()
        await handle.sit()
        await until(lambda: handle.state != "connected")
        return handle

    async def guest(self, table_id):
        """A new account's name, and its handle on a table at which it has no place yet."""
        session = await self("guest")
        handle = session.table(table_id)
        await handle.connect()
        return session.name, handle


async def until(condition):
    async with asyncio.timeout(90):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


async def next_event(handle, kind, **fields):
    """Skips whatever else comes first."""
    async with asyncio.timeout(90):
        async for event in handle:
            if isinstance(event, kind) and all(getattr(event, k) == v for k, v in fields.items()):
                return event
    raise AssertionError(f"the table ended without a {kind.__name__}")


async def play_out(handle, games=1):
    """Make the default move until the table has played so many games."""
    while await until(lambda: handle.table.played >= games or handle.turn) is not True:
        await handle.play(handle.turn.default)


async def refusal(call):
    with pytest.raises(ParlourError) as caught:
        await call
    return caught.value.code
