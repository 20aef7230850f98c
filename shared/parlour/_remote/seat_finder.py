"""Keeps an account seated at a number of tables, so that a running bot finds games by itself."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from parlour.client import Session
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.catalogue import Notice
from parlour.messages.tables import FindSeat, LeaveTable, Seat, Table, TableChanged, TableFound

RECOUNT_SECONDS: Final = 5.0
"""How often the bot counts its tables, in case it missed the news that one is done."""
GRACE_SECONDS: Final = 3.0
"""How long after a request's `fill_after` a table may still take to begin."""
AVOID_HOSTED_SECONDS: Final = 300.0
"""How long the bot avoids people's tables, once one has kept it waiting."""

log = logging.getLogger("parlour.finder")


class SeatFinder:
    def __init__(self, url: str, requests: Sequence[FindSeat], at_once: int) -> None:
        self._session = Session(url, inbox=False)
        self._requests = {request.game: request for request in requests}
        self._at_once = at_once
        self._has_room = asyncio.Event()
        self._waiting_since: dict[str, dict[tuple[str, int], float]] = defaultdict(dict)
        """When each wait began: by game, and then by table and the number of its next game."""
        self._avoid_hosted_until: dict[str, float] = defaultdict(float)

    def notice(self, notice: Notice) -> None:
        if isinstance(notice, TableChanged) and not self._is_seated(notice.table):
            self._has_room.set()

    async def seek(self) -> None:
        """Find seats until cancelled. Then give up those at tables that have not begun."""
        async with self._session:
            try:
                while True:
                    self._has_room.clear()
                    await self._top_up_all()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(RECOUNT_SECONDS):
                            await self._has_room.wait()
            finally:
                with suppress(ParlourError, TimeoutError):
                    async with asyncio.timeout(3):
                        for game in self._requests:
                            tables = await self._tables(game)
                            waiting = [table.id for table in tables if table.state == "waiting"]
                            await self._leave(waiting)

    async def _top_up_all(self) -> None:
        try:
            for request in self._requests.values():
                await self._top_up(request)
        except ParlourError as error:
            if error.code not in (ErrorCode.NO_ANSWER, ErrorCode.TOO_MANY_TABLES):
                raise
            log.warning("%s; trying again", error)

    async def _top_up(self, request: FindSeat) -> None:
        tables, now = await self._tables(request.game), time.monotonic()
        waiting = [(table.id, table.played) for table in tables if table.state == "waiting"]
        since = {key: self._waiting_since[request.game].get(key, now) for key in waiting}
        self._waiting_since[request.game] = since
        patience = request.fill_after + GRACE_SECONDS
        stalled = [key[0] for key in waiting if now - since[key] > patience]
        if stalled:
            self._avoid_hosted_until[request.game] = now + AVOID_HOSTED_SECONDS
            await self._leave(stalled)
        request = replace(request, hosted=now >= self._avoid_hosted_until[request.game])
        lacking = self._at_once - len(tables) + len(stalled)
        await asyncio.gather(*(self._session.request(request, TableFound) for _ in range(lacking)))

    async def _leave(self, ids: list[str]) -> None:
        requests = (LeaveTable(table=table, if_waiting=True) for table in ids)
        await asyncio.gather(*(self._session.request(request, TableFound) for request in requests))

    async def _tables(self, game: str) -> list[Table]:
        listed = self._session.tables(game=game, player=self._session.name)
        return [table async for table in listed if self._is_seated(table)]

    def _is_seated(self, table: Table) -> bool:
        return table.state != "done" and Seat("player", self._session.name) in table.seats
