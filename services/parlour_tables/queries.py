"""What each request that changes nothing is answered with."""

from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from parlour import ParlourError, find_game
from parlour._protocol.names import OPERATOR, VISITOR, account_of
from parlour._service.intake import refusal_of
from parlour._store.privacy import load_privacy, require_admitted, require_results, sees_results
from parlour._store.store import Store
from parlour._store.stored_accounts import require_operator
from parlour.messages import Reply, results, tables
from parlour.messages.accounts import (
    GetPrivacy,
    GetSession,
    GetSpelling,
    ListAccounts,
    Privacy,
    PrivacyFound,
)
from parlour.messages.operations import GetStatus, StatusFound
from parlour_tables.accounts import sessions
from parlour_tables.accounts import stored as accounts
from parlour_tables.results import records, sheet, stats
from parlour_tables.tables import lobby
from parlour_tables.tables.lobby import ALL
from parlour_tables.tables.paging import read_index, read_page
from parlour_tables.tables.spectators import may_watch, watching_refused
from parlour_tables.tables.table import StoredTable

Query: TypeAlias = (
    tables.GetTable
    | tables.ListTables
    | tables.GetRecord
    | tables.GetRecords
    | tables.GetSheet
    | ListAccounts
    | GetSession
    | GetSpelling
    | GetStatus
    | GetPrivacy
    | results.ResultCommand
)


class Queries:
    """Answers the queries of one cycle. Settings that seldom change are read once for them all."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings: Privacy | None = None
        self._services: set[str] | None = None

    async def answer(self, user: str, request: Query) -> Reply:
        try:
            return await self._answer(user, request)
        except ParlourError as error:
            return refusal_of(request.id, error)

    async def _answer(self, user: str, request: Query) -> Reply:
        sender = account_of(user)
        if sender == VISITOR and not isinstance(request, GetSession | GetSpelling | GetPrivacy):
            require_admitted(await self._privacy(), sender)
        if isinstance(request, tables.ListTables | results.ListRecords) and request.player:
            request = replace(request, player=await accounts.spelled(self._store, request.player))
        if isinstance(request, results.GetStats):
            names = await accounts.all_spelled(self._store, request.players)
            request = replace(request, players=names)
        match request:
            case tables.GetTable():
                return await self._get_table(user, request)
            case tables.ListTables():
                return await self._list_tables(user, request)
            case results.GetStats() | results.GetLeaderboard():
                return await self._find_stats(sender, request)
            case GetPrivacy():
                return PrivacyFound(id=request.id, privacy=await self._privacy())
            case results.ListRecords():
                return await records.list_records(self._store, sender, request)
            case tables.GetRecord():
                [record] = await records.find_records(self._store, sender, [request.game_id])
                return tables.RecordFound(id=request.id, record=record)
            case tables.GetRecords():
                found = await records.find_records(self._store, sender, request.game_ids)
                return tables.RecordsFound(id=request.id, records=found)
            case tables.GetSheet():
                return await sheet.find_sheet(self._store, sender, request, await self._privacy())
            case GetSpelling():
                return await sessions.find_spelling(self._store, user, request)
            case ListAccounts():
                require_operator(sender)
                return await accounts.list_accounts(self._store, request)
            case GetSession():
                return await sessions.find_session(self._store, user, request)
            case GetStatus():
                require_operator(sender)
                return StatusFound(id=request.id, replicas=await self._store.vitals())

    async def _find_stats(
        self, sender: str, request: results.GetStats | results.GetLeaderboard
    ) -> results.StatsFound:
        if isinstance(request, results.GetLeaderboard) or request.players != [sender]:
            require_results(await self._privacy(), sender)
        found = await stats.find_stats(self._store, request)
        if not sees_results(await self._privacy(), sender):
            found.stats = [replace(entry, ranking=None) for entry in found.stats]
        return found

    async def _get_table(self, user: str, request: tables.GetTable) -> tables.TableFound:
        sender = account_of(user)
        found = await lobby.read_table(self._store, request.table)
        table = lobby.admitted(found, sender, request.table)
        since = request.chat_since
        hears = since is not None and (sender == OPERATOR or sender in table.present)
        if hears and sender in table.spectators:  # a table that is done still lists them
            privacy = await self._privacy()
            if not may_watch(table, sender, privacy):
                raise watching_refused(sender, privacy)
        return replace(
            table.found_by(user, request.id),
            chat=[line for line in table.chat if hears and line.number >= (since or 0)],
            engine_ready=await self._is_running(find_game(table.public.game).engine),
        )

    async def _list_tables(self, user: str, request: tables.ListTables) -> tables.TablesListed:
        sender = account_of(user)
        game = find_game(request.game).name if request.game else None

        def is_wanted(table: StoredTable) -> bool:
            return (
                table.admits(sender)
                and game in (None, table.public.game)
                and request.state in (None, table.public.state)
                and not (request.vacant and table.seat_for(sender) is None)
                and (not request.invited or request.player in (None, *table.members))
                # A bot would count its author's seats as its own, and give up those that wait.
                and (request.player != user or table.wishes_of(user).program)
            )

        async def select(ids: list[str]) -> list[tables.Table | None]:
            found = await self._read(ids)
            return [table.public if table and is_wanted(table) else None for table in found]

        index = lobby.open_tables(game, "vacant" if request.vacant else request.state)
        index = lobby.tables_of(request.player) if request.player else index
        index = lobby.invitations_for(sender) if request.invited else index
        read = partial(read_index, self._store, index)
        page, after = await read_page(read, select, request.after, request.limit)
        return tables.TablesListed(id=request.id, tables=page, next=after)

    async def _read(self, ids: list[str]) -> list[StoredTable | None]:
        fields = [lobby.table_field(table_id)[1] for table_id in ids]
        return list(map(lobby.decode_table, await self._store.redis.hmget(ALL, fields)))

    async def _privacy(self) -> Privacy:
        self._settings = self._settings or await load_privacy(self._store)
        return self._settings

    async def _is_running(self, engine: str) -> bool:
        if self._services is None:
            self._services = {replica.service for replica in await self._store.vitals()}
        return engine in self._services
