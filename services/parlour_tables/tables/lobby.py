"""The tables in Redis.

tables          hash  table -> its StoredTable
tables:open     zset  the tables that are not done, as `dated` ids
tables:open:GAME:KIND   zset  those of a game, or in a state or vacant, or both
tables:done     zset  the others, dated by when they were closed, until they move to the database
tables:of:NAME  zset  the open ones at which an account holds a seat, watches or hosts
tables:for:NAME zset  the open ones to which an account is invited
tables:due      zset  table -> when it is to be filled with bots, or closed as idle
vacancies       hash  game -> the public tables that wait with an empty seat, oldest first
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._protocol.routes import to_inbox
from parlour._store.positions import dated
from parlour._store.privacy import load_privacy
from parlour._store.store import Store
from parlour._store.stored_games import open_game, reseat_game
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages import Error
from parlour.messages.accounts import Privacy
from parlour.messages.tables import TableChanged
from parlour_tables.tables import seats
from parlour_tables.tables.spectators import forbidden_spectators, watching_refused
from parlour_tables.tables.table import StoredTable

ALL: Final = "tables"
OPEN: Final = "tables:open"
DONE: Final = "tables:done"
DUE: Final = "tables:due"
VACANCIES: Final = "vacancies"


def tables_of(name: str) -> str:
    return f"tables:of:{name}"


def invitations_for(name: str) -> str:
    return f"tables:for:{name}"


def open_tables(game: str | None, kind: str | None) -> str:
    return f"{OPEN}:{game or ''}:{kind or ''}" if game or kind else OPEN


def listings(table: StoredTable) -> set[str]:
    """Return the indexes of open tables that a table belongs in."""
    public = table.public
    if public.state == "done":
        return set()
    kinds = [None, public.state, "vacant"] if table.has_vacancy else [None, public.state]
    return {open_tables(game, kind) for game in (None, public.game) for kind in kinds}


def table_field(typed: str) -> tuple[str, str]:
    return ALL, typed.strip().lower()


def decode_table(stored: bytes | None) -> StoredTable | None:
    return None if stored is None else msgspec.json.decode(stored, type=StoredTable)


async def read_table(store: Store, table_id: str) -> StoredTable | None:
    key, field = table_field(table_id)
    stored = await store.redis.hget(key, field)
    return decode_table(stored or await store.archive.run(lambda database: database.table(field)))


def admitted(table: StoredTable | None, sender: str, table_id: str) -> StoredTable:
    """A private table looks like an unknown one to those whom it does not admit."""
    if table is None or not table.admits(sender):
        raise ParlourError(ErrorCode.UNKNOWN_TABLE, f"there is no table '{printable(table_id)}'")
    return table


class Lobby:
    """The tables as one transaction sees them. However often one changes, it is written once."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.now = datetime.now(UTC)
        self._tables: dict[str, StoredTable | None] = {}
        self._from_database: set[str] = set()
        self._changed: dict[str, StoredTable] = {}
        self._vacancy_changes: dict[str, dict[str, bool]] = {}
        self._arrivals: Counter[str] = Counter()
        self._attended: dict[str, int] = {}
        self._privacy: Privacy | None = None

    async def privacy(self) -> Privacy:
        self._privacy = self._privacy or await load_privacy(self.transaction)
        return self._privacy

    async def load(self, table_id: str) -> StoredTable | None:
        key, field = table_field(table_id)
        if field not in self._tables:
            table = await self.transaction.get(key, field, StoredTable)
            if table is None:
                stored = await self.transaction.store.archive.run(
                    lambda database: database.table(field)
                )
                table = decode_table(stored)
                self._from_database.add(field)
            if table is not None and table.spectators:
                await self.privacy()  # any change to the table may cost them the right to watch
            self._tables[field] = table
        return self._tables[field]

    async def vacancies(self, game: str) -> list[StoredTable]:
        ids = await self._vacant_ids(game)
        await self.transaction.prefetch(table_field(key) for key in ids if key not in self._tables)
        return [table for table_id in ids if (table := await self.load(table_id))]

    async def attendance(self, name: str) -> int:
        """Return how many tables an account is at."""
        if name not in self._attended:
            self._attended[name] = await self.transaction.store.redis.zcard(tables_of(name))
        return self._attended[name] + self._arrivals[name]

    @contextmanager
    def changing(self, table: StoredTable) -> Iterator[None]:
        """Store whatever the block does to a table, and tell the table's players and its engine.

        The table may be new. If the block raises, it must have changed nothing.
        """
        is_new = table.public.id not in self._tables
        before, inboxes, seating = table.public, table.inboxes(table.present), table.seating()
        invitations = set() if is_new else table.invitations
        members = set() if is_new else table.members
        was_vacant = table.has_vacancy and not is_new
        indexes = set() if is_new else listings(table)
        yield
        if self._privacy is not None:
            self._dismiss_spectators(table, self._privacy)
        spec = table.advance(self.now)
        after = table.public
        self._tables[after.id] = self._changed[after.id] = table
        self._index(table, members, was_vacant)
        for name in invitations ^ table.invitations:
            self._enter(invitations_for(name), table, name not in invitations)
        for index in indexes ^ listings(table):
            self._enter(index, table, index not in indexes)
        # People talk on at a table that is done, which brings it back from the database.
        if after.state == "done" and (before.state != "done" or after.id in self._from_database):
            self._from_database.discard(after.id)
            self.transaction.run("ZADD", DONE, 0, dated(self.now, after.id))
        if is_new or after.version != before.version:
            for name in inboxes | table.inboxes([*table.present, *table.named("reserved")]):
                self.transaction.post(to_inbox(name), TableChanged(table=after))
        if spec is not None:
            open_game(self.transaction, spec)
        elif after.game_id and (wanted := table.seating()) and wanted != seating:
            reseat_game(self.transaction, after.game, after.game_id, wanted)

    async def commit(self) -> bool:
        await self.save()
        return await self.transaction.commit()

    async def save(self) -> None:
        run = self.transaction.run
        for table_id, table in self._changed.items():
            self.transaction.put(ALL, table_id, table)
            if table.due is None:
                run("ZREM", DUE, table_id)
            else:
                run("ZADD", DUE, table.due.timestamp(), table_id)
        for game in self._vacancy_changes:
            self.transaction.put(VACANCIES, game, await self._vacant_ids(game))

    def _dismiss_spectators(self, table: StoredTable, privacy: Privacy) -> None:
        """Send away those who may no longer watch, and tell them why."""
        for name in forbidden_spectators(table, privacy):
            reason = watching_refused(name, privacy)
            notice = Error(id=table.public.id, code=reason.code, message=reason.message)
            for user in table.inboxes([name]):
                self.transaction.post(to_inbox(user), notice)
            seats.leave(table, name)

    async def _vacant_ids(self, game: str) -> list[str]:
        stored = await self.transaction.get(VACANCIES, game, list[str]) or []
        vacant = dict.fromkeys(stored, True) | self._vacancy_changes.get(game, {})
        return [table_id for table_id, is_vacant in vacant.items() if is_vacant]

    def _index(self, table: StoredTable, members: set[str], was_vacant: bool) -> None:
        public, now_members = table.public, table.members
        for name in members ^ now_members:
            self._enter(tables_of(name), table, name in now_members)
            self._arrivals[name] += 1 if name in now_members else -1
        if table.has_vacancy != was_vacant and not public.private:
            self._vacancy_changes.setdefault(public.game, {})[public.id] = table.has_vacancy

    def _enter(self, index: str, table: StoredTable, belongs: bool) -> None:
        member = dated(table.public.created, table.public.id)
        self.transaction.run(*(("ZADD", index, 0, member) if belongs else ("ZREM", index, member)))
