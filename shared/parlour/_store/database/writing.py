"""Adding and deleting rows. Adding what is there already replaces it, so a repeat is harmless."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

import msgspec
from sqlalchemy import Connection, Table, bindparam, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from parlour._store.database.failures import is_bad_row, reason_of
from parlour._store.database.rows import Batch, GameRow, Row
from parlour._store.database.schema import files, games, seats, tables
from parlour._store.positions import dated, tournament_id_of, undated
from parlour.messages.results import GameSummary

_summaries: Final = msgspec.json.Decoder(GameSummary)


def add_batch(connection: Connection, batch: Batch) -> None:
    if batch.games:
        _add_games(connection, batch.games, batch.number)
    closed = (
        {"id": undated(row.position), "position": row.position.decode(), "data": row.data.decode()}
        for row in batch.tables
    )
    _put(connection, tables, closed, batch.number)
    kept = ({"id": row.name.decode(), "data": row.data} for row in batch.files if row.data)
    _put(connection, files, kept, batch.number)
    if deleted := [row.name.decode() for row in batch.files if not row.data]:
        connection.execute(files.delete().where(files.c.id.in_(deleted)))


def add_what_fits(connection: Connection, batch: Batch) -> dict[Row, str]:
    """Add the rows that the database takes, and return the others, each with the reason."""
    if _try_to_add(connection, batch) is None:
        return {}
    reasons = {row: _try_to_add(connection, alone) for row, alone in batch.one_by_one()}
    return {row: reason for row, reason in reasons.items() if reason is not None}


def _try_to_add(connection: Connection, batch: Batch) -> str | None:
    try:
        with connection.begin_nested():
            add_batch(connection, batch)
    except DBAPIError as error:
        if not is_bad_row(error):
            raise
        return reason_of(error)
    return None


def delete_before(connection: Connection, position: str, most: int) -> bool:
    """Delete the oldest games and tables, and return whether there were any."""

    def oldest(table: Table) -> Sequence[str]:
        query = select(table.c.id).where(table.c.position < position)
        return connection.scalars(query.order_by(table.c.position).limit(most)).all()

    old_games, old_tables = oldest(games), oldest(tables)
    _delete_seats(connection, old_games)
    for table, ids in ((games, old_games), (tables, old_tables)):
        if ids:
            connection.execute(table.delete().where(table.c.id.in_(ids)))
    return bool(old_games or old_tables)


def _add_games(connection: Connection, rows: Sequence[GameRow], number: int) -> None:
    summaries = [_summaries.decode(row.summary) for row in rows]
    # An erasure may have changed the seats.
    _delete_seats(connection, [summary.id for summary in summaries])
    added = (
        {
            "id": summary.id,
            "position": dated(summary.started, summary.id),
            "game": summary.game,
            "tournament": tournament_id_of(summary),
            "summary": row.summary,
            "record": row.record,
        }
        for summary, row in zip(summaries, rows, strict=True)
    )
    _put(connection, games, added, number)
    connection.execute(seats.insert(), _seats(summaries))


def _delete_seats(connection: Connection, ids: Sequence[str]) -> None:
    stored = connection.scalars(select(games.c.summary).where(games.c.id.in_(ids)))
    if rows := _seats(map(_summaries.decode, stored)):
        same = (seats.c[name] == bindparam(name) for name in ("player", "position"))
        connection.execute(seats.delete().where(*same), rows)


def _seats(summaries: Iterable[GameSummary]) -> list[dict[str, str]]:
    return [
        {"player": player, "position": dated(summary.started, summary.id), "game": summary.game}
        for summary in summaries
        for player in set(summary.players)
    ]


def _put(connection: Connection, table: Table, rows: Iterable[dict[str, Any]], number: int) -> None:
    """Insert or replace rows. A row keeps the number of the batch that first brought it."""
    if numbered := [row | {"batch": number} for row in rows]:
        insert: Any = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
        fresh = {each.name: each for each in insert.excluded if each.name not in ("id", "batch")}
        upsert = insert.on_conflict_do_update(index_elements=["id"], set_=fresh)
        connection.execute(upsert, numbered)
