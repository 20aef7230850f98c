"""Keeps a table's state up to date, and reports its events."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Final, Self

from parlour.client._connection import Client
from parlour.client._events import ErrorEvent, GameEvent, TableEvent
from parlour.client._follower import Follower, split_game_id
from parlour.client._table_base import TableBase
from parlour.client._table_state import TableState
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import Error
from parlour.messages.catalogue import Notice
from parlour.messages.games import GameNotice
from parlour.messages.results import MAX_PAGE, GetStats, StatsFound
from parlour.messages.tables import GetTable, Said, Table, TableChanged, TableFound, TableRequest

REFRESH_SECONDS: Final = 5.0
"""Seconds between looks at the table, since any message may be lost."""
_RETRY_SECONDS: Final = 0.2
_FINAL_REFRESHES: Final = 25
"""How long a closed table's last game is waited for, in periods of `_RETRY_SECONDS`."""

log = logging.getLogger("parlour.client")


class Tracker(TableBase):
    def __init__(
        self, client: Client, table_id: str, listeners: dict[str, list[Callable[[Notice], None]]]
    ) -> None:
        super().__init__(TableState(table_id.strip().lower(), client.name), Follower(client.send))
        self._client = client
        self._listeners = listeners
        self._keeper: asyncio.Task[None] | None = None
        self._handling: set[asyncio.Task[None]] = set()
        self._is_stale, self._has_news = asyncio.Event(), asyncio.Event()
        self._counted = 0
        """How many of the table's games the statistics include."""

    @property
    def is_connected(self) -> bool:
        """True from `connect` until `disconnect`, or until the table is done."""
        return self._keeper is not None and not self._keeper.done()

    async def connect(self) -> None:
        """Learn of the table and follow it, neither sitting nor watching yet."""
        if not self.is_connected and self.state != "done":
            await self._refresh()
            self._listeners.setdefault(self.id, []).append(self._on_notice)
            self._keeper = asyncio.create_task(self._keep_current())
            self._keeper.add_done_callback(self._on_stopped)

    async def disconnect(self) -> None:
        """Stop following the table. A seat is kept, as when a program is restarted."""
        if self._keeper is not None:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.disconnect()

    async def __aiter__(self) -> AsyncIterator[TableEvent]:
        """Each event since connecting, until the table is done or the handle disconnects."""
        while self._backlog or self.is_connected:
            if self._backlog:
                yield self._backlog.popleft()
            else:
                self._has_news.clear()
                await self._has_news.wait()

    async def _ask(self, request: TableRequest, timeout: float = 15) -> None:
        found = await self._client.request(request, TableFound, timeout=timeout)
        self._see(found.table)
        if found.engine_ready:
            self._report(self._state.see_engine())
        self._report(self._state.hear(found.chat))

    def _see(self, table: Table) -> None:
        self._report(self._state.see(table))
        if self._outdated_stats() or table.state == "done":
            self._is_stale.set()

    def _on_notice(self, notice: Notice) -> None:
        match notice:
            case TableChanged():
                self._see(notice.table)
            case Said() if notice.line.number <= self._state.next_line:
                self._report(self._state.hear([notice.line]))
            case Said():
                self._is_stale.set()
            case Error():
                self._report([ErrorEvent(notice.code, notice.message)])
            case _ if isinstance(notice, GameNotice) and (news := self._follower.follow(notice)):
                self._report([GameEvent(news)])

    def _report(self, events: Iterable[TableEvent]) -> None:
        for event in events if self.state != "done" else ():
            self._backlog.append(event)
            self._has_news.set()
            for handler in self._handlers_of(event):
                try:
                    if isinstance(work := handler(event), Awaitable):
                        self._handling.add(task := asyncio.create_task(_logging_faults(work)))
                        task.add_done_callback(self._handling.discard)
                except Exception:
                    log.exception("a handler failed")

    async def _keep_current(self) -> None:
        last_error, final_refreshes = None, 0
        self._catch_up()
        while True:
            if self.table.state == "done":
                final_refreshes += 1
                if self._is_settled() or final_refreshes > _FINAL_REFRESHES:
                    return self._report(self._state.finish())
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                seconds = _RETRY_SECONDS if self.state == "connected" else REFRESH_SECONDS
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await self._is_stale.wait()
            try:
                await self._refresh(REFRESH_SECONDS)
                self._catch_up()
                last_error = None
            except ParlourError as error:
                if error.code != last_error:
                    self._report([ErrorEvent(last_error := error.code, error.message)])
                if error.code == ErrorCode.UNKNOWN_TABLE:  # one was booted from a private table
                    return None

    async def _refresh(self, timeout: float = 15) -> None:
        self._is_stale.clear()
        await self._ask(GetTable(table=self.id, chat_since=self._state.next_line), timeout)
        table = self.table
        names = sorted({*self._outdated_stats(), *(seat.name for seat in table.seats if seat.name)})
        try:
            await self._fetch_stats(names, timeout)
        except ParlourError as error:
            if error.code != ErrorCode.FORBIDDEN:
                raise
            # While the hall's results are closed, an account gets only its own.
            await self._fetch_stats([name for name in names if name == self._client.name], timeout)
        self._counted = table.played

    async def _fetch_stats(self, names: list[str], timeout: float) -> None:
        for start in range(0, len(names), MAX_PAGE):
            request = GetStats(game=self.table.game, players=names[start : start + MAX_PAGE])
            found = await self._client.request(request, StatsFound, timeout=timeout)
            self._report(self._state.see_stats(found.stats))

    def _outdated_stats(self) -> set[str]:
        table = self.table
        names = {name for name in [*(seat.name for seat in table.seats), *table.spectators] if name}
        return names if table.played != self._counted else names - self.stats.keys()

    def _catch_up(self) -> None:
        game_id = self.table.game_id
        is_ours = self.table.state == "playing" or game_id == self._follower.game.game_id
        if game_id and self.place and is_ours:
            self._follower.catch_up(game_id)

    def _is_settled(self) -> bool:
        """Whether all has been reported of the table's last game."""
        follower = self._follower.game
        has_ended = follower.is_over or not follower.game_id or self.place is None
        return has_ended and split_game_id(self.table.game_id or "")[1] == self._counted

    def _on_stopped(self, _: asyncio.Task[None]) -> None:
        self._listeners[self.id].remove(self._on_notice)
        if not self._listeners[self.id]:
            del self._listeners[self.id]
        self._has_news.set()


async def _logging_faults(work: Awaitable[object]) -> None:
    try:
        await work
    except Exception:
        log.exception("a handler failed")
