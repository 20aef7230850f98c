"""Everything that is asked of the database. Each call blocks, and is one transaction."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from secrets import token_hex
from typing import Any, Final, Self, TypeVar

from sqlalchemy import Connection, Select, bindparam, select
from sqlalchemy.exc import SQLAlchemyError

from parlour._store.database import upgrading, writing
from parlour._store.database.connecting import make_engine
from parlour._store.database.failures import explain
from parlour._store.database.rows import Batch, FileRow, GameFilter, GameRow, Row, TableRow
from parlour._store.database.schema import REVISION, files, games, hall, seats, tables
from parlour._store.database.upgrading import revision_of

_STREAMED_ROWS: Final = 100

T = TypeVar("T")


class Database:
    """A connection to the database. A call that fails raises `ParlourError`."""

    def __init__(self, url: str, *, is_service: bool = False) -> None:
        """A service's calls give up sooner than those of a backup or a restore."""
        self._engine, self.name = make_engine(url, is_service=is_service)
        self._writer = self._engine.execution_options(writes=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def check(self) -> str | None:
        """Refuse a new database that cannot hold a hall. For one in use, return what is amiss."""
        with self._transaction() as connection:
            if revision_of(connection) is None:
                upgrading.require_fit_for_a_hall(connection)
            return upgrading.wrong_encoding(connection)

    def migrate(self) -> None:
        with self._transaction() as connection:
            if revision_of(connection) == REVISION:
                return
        self.check()
        with self._transaction(writes=True) as connection:
            upgrading.upgrade(connection)

    def identity(self) -> str:
        """Return the database's id, which is empty if Parlour has not used the database yet."""
        with self._transaction() as connection:
            return (revision_of(connection) and connection.scalar(select(hall.c.id))) or ""

    def is_empty(self) -> bool:
        firsts = (select(table.c.id).limit(1) for table in (games, tables, files))
        return not (self.identity() and any(map(self._rows, firsts)))

    def clear(self) -> str:
        """Delete everything, give the database a new id, and return that id."""
        with self._transaction(writes=True) as connection:
            connection.execute(hall.update().values(id=(fresh := token_hex(8)), batch=0))
            for table in (games, seats, tables, files):
                connection.execute(table.delete())
        return fresh

    def add(self, batch: Batch) -> None:
        with self._transaction(writes=True) as connection:
            writing.add_batch(connection, batch)

    def add_in_order(self, batch: Batch, identity: str) -> dict[Row, str] | None:
        """Add a batch, and return the rows that the database refused, each with the reason.

        Return None, and add nothing, if a restore or a later batch has made the rows stale.
        """
        claim = hall.update().where(hall.c.id == identity, hall.c.batch < batch.number)
        with self._transaction(writes=True) as connection:
            if connection.execute(claim.values(batch=batch.number)).rowcount != 1:
                return None
            return writing.add_what_fits(connection, batch)

    def delete_before(self, position: str, most: int) -> bool:
        with self._transaction(writes=True) as connection:
            return writing.delete_before(connection, position, most)

    def scrub(self) -> bool:
        """Wipe deleted rows from SQLite's files. Return False while a reader still needs them."""
        if self._engine.dialect.name != "sqlite":
            return True
        with self._failing(), self._engine.connect() as connection:
            connection.detach()  # so that no other call gets the short timeout
            cursor = connection.connection.cursor()
            cursor.execute("PRAGMA busy_timeout=200")  # writers wait for as long as this does
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            [(is_busy, _, _)] = cursor.fetchall()
        return not is_busy

    @contextmanager
    def record_reader(self) -> Iterator[Callable[[str], bytes | None]]:
        """Give a function that returns a game's record. All its calls share one transaction."""
        query = select(games.c.record).where(games.c.id == bindparam("id"))
        with self._transaction() as connection:
            yield lambda game_id: connection.scalar(query, {"id": game_id})

    def file(self, name: str) -> bytes | None:
        return self._value(select(files.c.data).where(files.c.id == name))

    def table(self, table_id: str) -> bytes | None:
        stored = self._value(select(tables.c.data).where(tables.c.id == table_id))
        return stored.encode() if stored else None

    def summaries(self, ids: Sequence[str]) -> dict[str, bytes]:
        return dict(self._rows(select(games.c.id, games.c.summary).where(games.c.id.in_(ids))))

    def positions(self, wanted: GameFilter, before: str | None, most: int) -> list[str]:
        """Return the positions of the games that pass the filter, the newest first."""
        index = seats if wanted.player and not wanted.tournament else games
        query = select(index.c.position).where(index.c.position >= wanted.since)
        if before is not None:
            query = query.where(index.c.position < before)
        if wanted.tournament:
            query = query.where(games.c.tournament == wanted.tournament)
        elif wanted.game:  # in a tournament, the caller checks it
            query = query.where(index.c.game == wanted.game)
        if wanted.player and wanted.tournament:
            # Not a join, which might begin with all the games that the player has ever had.
            is_seat = seats.c.player == wanted.player, seats.c.position == games.c.position
            seat = select(seats.c.player).where(*is_seat)
            query = query.where(seat.scalar_subquery().is_not(None))
        elif wanted.player:
            query = query.where(seats.c.player == wanted.player)
        return [row[0] for row in self._rows(query.order_by(index.c.position.desc()).limit(most))]

    def game_rows(self, ids: Sequence[str]) -> list[GameRow]:
        query = select(games.c.summary, games.c.record).where(games.c.id.in_(ids))
        return [GameRow(*row) for row in self._rows(query)]

    def tables_with(self, text: str, after: str, most: int) -> list[TableRow]:
        """Return the tables whose data contains the text, the oldest first."""
        query = select(tables.c.position, tables.c.data).where(tables.c.position > after)
        query = query.where(tables.c.data.contains(text, autoescape=True))
        rows = self._rows(query.order_by(tables.c.position).limit(most))
        return [TableRow(position.encode(), data.encode()) for position, data in rows]

    def stream(self, last: float = inf, also: Collection[str] = ()) -> Iterator[Row]:
        """Yield the rows of the batches up to `last`, and the games and files named in `also`."""
        with self._transaction() as connection:
            connection.execution_options(yield_per=_STREAMED_ROWS)
            for table in (games, tables, files):
                for row in connection.execute(select(table)):
                    if row.batch > last and row.id not in also:
                        continue
                    if table is games:
                        yield GameRow(row.summary, row.record)
                    elif table is tables:
                        yield TableRow(row.position.encode(), row.data.encode())
                    else:
                        yield FileRow(row.id.encode(), row.data)

    def _value(self, query: Select[T]) -> T | None:
        with self._transaction() as connection:
            return connection.scalar(query)

    def _rows(self, query: Any) -> list[Any]:
        with self._transaction() as connection:
            return list(map(tuple, connection.execute(query)))

    @contextmanager
    def _transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        with self._failing(), (self._writer if writes else self._engine).begin() as connection:
            yield connection

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error) as error:
            raise explain(self.name, error) from None
