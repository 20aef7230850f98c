"""Keeps an account at so many tables, so that a bot left running finds games by itself."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from parlour.client import Session
from parlour.errors import ParlourError
from parlour.messages.catalogue import Notice
from parlour.messages.tables import FindSeat, LeaveTable, Seat, Table, TableChanged, TableFound

RECOUNT: Final = 5.0
"""Seconds between counts when no table has said that it is done."""

log = logging.getLogger("parlour.seeker")


class Seeker:
    def __init__(self, url: str, wishes: Sequence[FindSeat], at_once: int) -> None:
        self._session = Session(url, inbox=False)
        self._wishes = wishes
        self._at_once = at_once
        self._has_room = asyncio.Event()

    def notice(self, notice: Notice) -> None:
        if isinstance(notice, TableChanged) and not self._is_seated(notice.table):
            self._has_room.set()

    async def seek(self) -> None:
        """Until it is cancelled. It then gives up its seats at tables that have not begun."""
        async with self._session:
            try:
                while True:
                    self._has_room.clear()
                    await self._top_up()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(RECOUNT):
                            await self._has_room.wait()
            finally:
                with suppress(ParlourError, TimeoutError):
                    async with asyncio.timeout(3):
                        await self._withdraw()

    async def _top_up(self) -> None:
        try:
            for wish in self._wishes:
                lacking = self._at_once - len(await self._tables(wish.game))
                await asyncio.gather(
                    *(self._session.request(wish, TableFound) for _ in range(lacking))
                )
        except ParlourError as error:
            if error.code not in ("no-answer", "too-many-tables"):
                raise
            log.warning("%s; trying again", error)

    async def _withdraw(self) -> None:
        tables = [table for wish in self._wishes for table in await self._tables(wish.game)]
        await asyncio.gather(
            *(
                self._session.request(LeaveTable(table=table.id), TableFound)
                for table in tables
                if table.state == "waiting"
            )
        )

    async def _tables(self, game: str) -> list[Table]:
        listed = self._session.tables(game=game, player=self._session.name)
        return [table async for table in listed if self._is_seated(table)]

    def _is_seated(self, table: Table) -> bool:
        return table.state != "done" and Seat("player", self._session.name) in table.seats
