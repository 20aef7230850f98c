"""One account's access to a hall: its lobby, its tables and its results."""

from collections.abc import AsyncIterator, Callable
from datetime import datetime
from typing import Any, Literal
from weakref import WeakSet

from msgspec.structs import replace

from parlour.client._connection import Client
from parlour.client._follower import split_game_id
from parlour.client._handle import TableHandle
from parlour.messages import Error, Request, results, tables
from parlour.messages.catalogue import Notice
from parlour.messages.results import GameSummary, Stats
from parlour.messages.tables import Table
from parlour.record import Record


class Session(Client):
    """A connection to a hall, which reconnects by itself. Use it with `async with`.

    An account's inbox feeds only its first connection, for as long as that lasts. A session that
    only looks things up should leave the inbox to the others, with `inbox=False`.
    """

    def __init__(self, url: str, *, inbox: bool = True) -> None:
        super().__init__(url, self._route if inbox else None)
        self._listeners: dict[str, list[Callable[[Notice], None]]] = {}
        self._handles: WeakSet[TableHandle] = WeakSet()

    async def __aexit__(self, *_: object) -> None:
        for handle in list(self._handles):
            await handle.disconnect()
        await super().__aexit__()

    def table(self, table_id: str) -> TableHandle:
        """A handle in the state `created`, to be given handlers and then connected."""
        handle = TableHandle(self, table_id, self._listeners)
        self._handles.add(handle)
        return handle

    async def create_table(self, game: str, **terms: Any) -> TableHandle:
        """Open a table and be its host. The terms are the fields of `CreateTable`."""
        return await self._obtain(tables.CreateTable(game=game, **terms))

    async def find_seat(self, game: str, **terms: Any) -> TableHandle:
        """Sit at any public table of a game. The terms are the fields of `FindSeat`."""
        return await self._obtain(tables.FindSeat(game=game, **{"live": True, **terms}))

    async def tables(
        self,
        *,
        game: str | None = None,
        state: Literal["waiting", "playing"] | None = None,
        player: str | None = None,
        vacant: bool = False,
    ) -> AsyncIterator[Table]:
        """The tables that are not done, newest first."""
        request = tables.ListTables(game=game, state=state, player=player, vacant=vacant)
        while True:
            page = await self.request(request, tables.TablesListed)
            for table in page.tables:
                yield table
            if page.next is None:
                return
            request = replace(request, after=page.next)

    async def stats(self, game: str, player: str | None = None) -> Stats:
        """A player's statistics at a game, by default this account's."""
        request = results.GetStats(game=game, players=[player or self.name])
        return (await self.request(request, results.StatsFound)).stats[0]

    async def leaderboard(self, game: str) -> AsyncIterator[Stats]:
        """A game's players, the best first."""
        request = results.GetLeaderboard(game=game)
        while True:
            page = await self.request(request, results.StatsFound)
            for stats in page.stats:
                yield stats
            request = replace(request, offset=request.offset + request.limit)
            if request.offset >= page.ranked:
                return

    async def games(
        self,
        *,
        game: str | None = None,
        player: str | None = None,
        tournament: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> AsyncIterator[GameSummary]:
        """The finished games whose records this account may have, newest first."""
        since, until = (moment and moment.astimezone() for moment in (since, until))
        request = results.ListRecords(
            game=game,
            player=player,
            tournament=tournament,
            since=since,
            until=until,
            limit=results.MAX_PAGE,
        )
        while True:
            page = await self.request(request, results.RecordsListed)
            for summary in page.games:
                yield summary
            if page.next is None:
                return
            request = replace(request, after=page.next)

    async def record(self, game_id: str) -> Record:
        """A finished game's record, as this account may have it."""
        return (await self.request(tables.GetRecord(game_id=game_id), tables.RecordFound)).record

    async def _obtain(self, request: Request) -> TableHandle:
        return self.table((await self.request(request, tables.TableFound)).table.id)

    def _route(self, notice: Notice) -> None:
        if isinstance(notice, tables.TableChanged):
            table_id = notice.table.id
        elif isinstance(notice, tables.Said):
            table_id = notice.table
        elif isinstance(notice, Error) and notice.game_id is None:
            table_id = notice.id  # a spectator who is sent away is told so under the table's id
        else:
            table_id, _ = split_game_id(getattr(notice, "game_id", None) or "")
        for listener in self._listeners.get(table_id, []):
            listener(notice)
