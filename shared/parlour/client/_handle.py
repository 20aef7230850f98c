"""What one can do at a table."""

import asyncio
from contextlib import suppress

from parlour.client._tracker import Tracker
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import tables


class TableHandle(Tracker):
    """One table, from `Session.table`. Use it with `async with`, and read it with `async for`.

    When a call returns, the handle's properties show its effect. A refusal raises `ParlourError`.
    A handler that is a coroutine function runs as a task, so it may make calls of its own.
    """

    async def sit(self, seat: int | None = None, *, live: bool = True, views: bool = False) -> None:
        """Take a seat, move to another, or come back to the one that is held."""
        await self._act(tables.JoinTable(table=self.id, seat=seat, live=live, views=views))

    async def watch(self, *, views: bool = False) -> None:
        """Become a spectator. A player stands up to do so."""
        await self._act(tables.WatchTable(table=self.id, views=views))

    async def leave(self) -> None:
        """Go away. In mid-game the seat is held, and not coming back is a forfeit."""
        await self._act(tables.LeaveTable(table=self.id))

    async def say(self, text: str) -> None:
        """Send a line of chat to everyone at the table."""
        await self._act(tables.Say(table=self.id, text=text))

    async def play(self, move: str) -> None:
        """Answer `turn`. What comes of it is reported in a `GameEvent`."""
        self._follower.play(move)

    async def add_bot(self, seat: int, bot: str | None = None) -> None:
        """As the host, give a seat to a house bot."""
        await self._act(tables.SetSeat(table=self.id, seat=seat, kind="bot", name=bot))

    async def open_seat(self, seat: int) -> None:
        """As the host, open a seat that has a bot or is reserved."""
        await self._act(tables.SetSeat(table=self.id, seat=seat, kind="open"))

    async def reserve(self, seat: int, name: str) -> None:
        """As the host, keep a seat for someone."""
        await self._act(tables.SetSeat(table=self.id, seat=seat, kind="reserved", name=name))

    async def invite(self, name: str) -> None:
        """As the host, admit someone to a private table, or let back someone who was booted."""
        await self._act(tables.InvitePlayer(table=self.id, name=name))

    async def boot(self, name: str) -> None:
        """As the host, send a player or a spectator away."""
        await self._act(tables.BootPlayer(table=self.id, name=name))

    async def start(self) -> None:
        """As the host, give the empty seats to house bots and begin."""
        await self._act(tables.StartTable(table=self.id))

    async def stop(self) -> None:
        """As the host, abort the game. The state is `waiting` once the engine has done so."""
        await self._act(tables.StopTable(table=self.id))

    async def close(self) -> None:
        """As the host, end the table. A game in play is aborted."""
        await self._act(tables.CloseTable(table=self.id))
        if self._keeper is not None:
            await asyncio.wait([self._keeper])

    async def disconnect(self) -> None:
        """Stop following the table. A spectator leaves; a seat is kept, as over a restart."""
        if self.place and self.place.is_spectator and self.table.state != "done":
            with suppress(ParlourError):
                await self._ask(tables.LeaveTable(table=self.id), timeout=2)
        await super().disconnect()

    async def _act(self, request: tables.TableRequest) -> None:
        if not self.is_connected and self.state != "done":
            raise ParlourError(ErrorCode.NOT_CONNECTED, "connect to the table first")
        await self._ask(request)
