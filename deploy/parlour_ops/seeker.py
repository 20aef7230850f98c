"""Keeps an account at so many tables, so that a bot left running finds games by itself."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from parlour.client import Session
from parlour.errors import ParlourError
from parlour.messages.catalogue import Notice
from parlour.messages.tables import FindSeat, LeaveTable, Seat, Table, TableChanged, TableFound

RECOUNT: Final = 5.0
"""Seconds between counts when no table has said that it is done."""
GRACE: Final = 3.0
"""Seconds beyond a wish's `fill_after` for which a table is given to begin."""
SHUN: Final = 300.0
"""Seconds for which people's tables are passed over, once one has kept the bot waiting."""

log = logging.getLogger("parlour.seeker")


class Seeker:
    def __init__(self, url: str, wishes: Sequence[FindSeat], at_once: int) -> None:
        self._session = Session(url, inbox=False)
        self._wishes = {wish.game: wish for wish in wishes}
        self._at_once = at_once
        self._has_room = asyncio.Event()
        self._waiting_since: dict[str, dict[tuple[str, int], float]] = defaultdict(dict)
        """By game, and then by table and the number of its next game."""
        self._shunned_until: dict[str, float] = defaultdict(float)

    def notice(self, notice: Notice) -> None:
        if isinstance(notice, TableChanged) and not self._is_seated(notice.table):
            self._has_room.set()

    async def seek(self) -> None:
        """Until it is cancelled. It then gives up its seats at tables that have not begun."""
        async with self._session:
            try:
                while True:
                    self._has_room.clear()
                    await self._top_up_all()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(RECOUNT):
                            await self._has_room.wait()
            finally:
                with suppress(ParlourError, TimeoutError):
                    async with asyncio.timeout(3):
                        for game in self._wishes:
                            tables = await self._tables(game)
                            await self._leave([it.id for it in tables if it.state == "waiting"])

    async def _top_up_all(self) -> None:
        try:
            for wish in self._wishes.values():
                await self._top_up(wish)
        except ParlourError as error:
            if error.code not in ("no-answer", "too-many-tables"):
                raise
            log.warning("%s; trying again", error)

    async def _top_up(self, wish: FindSeat) -> None:
        tables, now = await self._tables(wish.game), time.monotonic()
        waiting = [(table.id, table.played) for table in tables if table.state == "waiting"]
        since = {key: self._waiting_since[wish.game].get(key, now) for key in waiting}
        self._waiting_since[wish.game] = since
        stalled = [key[0] for key in waiting if now - since[key] > wish.fill_after + GRACE]
        if stalled:
            self._shunned_until[wish.game] = now + SHUN
            await self._leave(stalled)
        wish = replace(wish, hosted=now >= self._shunned_until[wish.game])
        lacking = self._at_once - len(tables) + len(stalled)
        await asyncio.gather(*(self._session.request(wish, TableFound) for _ in range(lacking)))

    async def _leave(self, ids: list[str]) -> None:
        requests = (LeaveTable(table=it, if_waiting=True) for it in ids)
        await asyncio.gather(*(self._session.request(it, TableFound) for it in requests))

    async def _tables(self, game: str) -> list[Table]:
        listed = self._session.tables(game=game, player=self._session.name)
        return [table async for table in listed if self._is_seated(table)]

    def _is_seated(self, table: Table) -> bool:
        return table.state != "done" and Seat("player", self._session.name) in table.seats
