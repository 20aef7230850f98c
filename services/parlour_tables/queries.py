"""What each request that changes nothing is answered with."""

from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from parlour._protocol.names import OPERATOR, VISITOR, account_of, is_browser
from parlour._service.intake import refusal_of
from parlour._store.privacy import load_privacy, require_admitted, require_results, sees_results
from parlour._store.store import Store
from parlour._store.stored_accounts import require_operator
from parlour.errors import ParlourError
from parlour.messages import Reply
from parlour.messages.accounts import GetPrivacy, GetSession, ListAccounts, Privacy, PrivacyFound
from parlour.messages.operations import GetStatus, StatusFound
from parlour.messages.results import (
    GetLeaderboard,
    GetStats,
    ListRecords,
    ResultCommand,
    StatsFound,
)
from parlour.messages.tables import (
    GetRecord,
    GetTable,
    ListTables,
    RecordFound,
    Table,
    TableFound,
    TablesListed,
)
from parlour.registry import find_game
from parlour_tables.accounts import sessions
from parlour_tables.accounts import stored as accounts
from parlour_tables.results import records, stats
from parlour_tables.tables.lobby import (
    ALL,
    admitted,
    decode_table,
    invitations_for,
    open_tables,
    read_table,
    table_field,
    tables_of,
)
from parlour_tables.tables.paging import read_index, read_page
from parlour_tables.tables.spectators import may_watch, watching_refused
from parlour_tables.tables.table import StoredTable

Query: TypeAlias = (
    GetTable
    | ListTables
    | GetRecord
    | ListAccounts
    | GetSession
    | GetStatus
    | GetPrivacy
    | ResultCommand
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
        if sender == VISITOR and not isinstance(request, GetSession | GetPrivacy):
            require_admitted(await self._privacy(), sender)
        if isinstance(request, ListTables | ListRecords) and request.player:
            request = replace(request, player=await accounts.spelled(self._store, request.player))
        match request:
            case GetTable():
                return await self._get_table(user, request)
            case ListTables():
                return await self._list_tables(user, request)
            case GetStats() | GetLeaderboard():
                return await self._find_stats(sender, request)
            case GetPrivacy():
                return PrivacyFound(id=request.id, privacy=await self._privacy())
            case ListRecords():
                return await records.list_records(self._store, sender, request)
            case GetRecord():
                record = await records.find_record(self._store, sender, request.game_id)
                return RecordFound(id=request.id, record=record)
            case ListAccounts():
                require_operator(sender)
                return await accounts.list_accounts(self._store, request)
            case GetSession():
                return await sessions.find_session(self._store, user, request)
            case GetStatus():
                require_operator(sender)
                return StatusFound(id=request.id, replicas=await self._store.vitals())

    async def _find_stats(self, sender: str, request: GetStats | GetLeaderboard) -> StatsFound:
        if isinstance(request, GetLeaderboard) or request.players != [sender]:
            require_results(await self._privacy(), sender)
        found = await stats.find_stats(self._store, request)
        if not sees_results(await self._privacy(), sender):
            found.stats = [replace(entry, ranking=None) for entry in found.stats]
        return found

    async def _get_table(self, user: str, request: GetTable) -> TableFound:
        sender = account_of(user)
        table = admitted(await read_table(self._store, request.table), sender, request.table)
        since = request.chat_since
        hears = since is not None and (sender == OPERATOR or sender in table.present)
        if hears and sender in table.spectators:  # a table that is done still lists them
            privacy = await self._privacy()
            if not may_watch(table, sender, privacy):
                raise watching_refused(sender, privacy)
        return TableFound(
            id=request.id,
            table=table.public,
            chat=[line for line in table.chat if hears and line.number >= (since or 0)],
            engine_ready=await self._is_running(find_game(table.public.game).engine),
            program_plays=is_browser(user) and table.program_plays(sender),
        )

    async def _list_tables(self, user: str, request: ListTables) -> TablesListed:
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

        async def select(ids: list[str]) -> list[Table | None]:
            tables = await self._read(ids)
            return [table.public if table and is_wanted(table) else None for table in tables]

        index = open_tables(game, "vacant" if request.vacant else request.state)
        index = tables_of(request.player) if request.player else index
        index = invitations_for(sender) if request.invited else index
        read = partial(read_index, self._store, index)
        tables, after = await read_page(read, select, request.after, request.limit)
        return TablesListed(id=request.id, tables=tables, next=after)

    async def _read(self, ids: list[str]) -> list[StoredTable | None]:
        stored = await self._store.redis.hmget(ALL, [table_field(table_id)[1] for table_id in ids])
        return list(map(decode_table, stored))

    async def _privacy(self) -> Privacy:
        self._settings = self._settings or await load_privacy(self._store)
        return self._settings

    async def _is_running(self, engine: str) -> bool:
        if self._services is None:
            self._services = {replica.service for replica in await self._store.vitals()}
        return engine in self._services
