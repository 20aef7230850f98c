"""Taking a name out of what a hall keeps. The games stay whole, under an alias."""

import zlib
from datetime import UTC, datetime
from functools import partial
from secrets import token_hex
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour import Record, game_names
from parlour._amqp.bus import Bus
from parlour._protocol.internal_messages import Wake
from parlour._protocol.routes import TABLES, to_service
from parlour._store import stored_games
from parlour._store.database.database import Database
from parlour._store.database.rows import Batch, GameFilter, GameRow, TableRow
from parlour._store.positions import undated
from parlour._store.privacy import Erasure, owed_erasures
from parlour._store.receipts import drop_refusals
from parlour._store.store import Store
from parlour._store.stored_erasures import (
    erased_field,
    finish_erasure,
    owe_scrub,
    record_erasure,
)
from parlour._store.stored_games import SUMMARIES
from parlour._store.transaction import Transaction, transact
from parlour.messages.arena import ARENA
from parlour.messages.results import GameSummary
from parlour_course.erasing import erase_person, has_hand_ins
from parlour_tables.accounts.stored import REMOVED, REMOVED_STUDENTS
from parlour_tables.results.stats import stats_field
from parlour_tables.tables.lobby import ALL, invitations_for, tables_of
from parlour_tables.tables.table import StoredTable

BATCH: Final = 50
"""Tables have no index by name, so the database reads them all."""


async def has_history(transaction: Transaction, name: str) -> bool:
    """Return whether the hall may hold anything under a name, if only an invitation."""
    if await transaction.get(REMOVED, name, datetime):
        return True
    store = transaction.store
    reading = store.redis.pipeline().exists(stored_games.finished_key(name))
    for game in game_names():
        reading.hexists(*stats_field(game, name))
    if any(await reading.execute()) or await has_hand_ins(store, name):
        return True
    wanted = GameFilter(name)
    return bool(await store.archive.run(lambda database: database.positions(wanted, None, 1)))


async def begin_erasure(transaction: Transaction, name: str) -> None:
    alias = f"former-{token_hex(4)}"
    record_erasure(transaction, name, Erasure(alias, datetime.now(UTC)))
    transaction.delete(REMOVED, name)
    transaction.delete(REMOVED_STUDENTS, name)
    transaction.post(to_service(ARENA), Wake())
    for game in game_names():
        transaction.delete(*stats_field(game, name))
    transaction.run("DEL", tables_of(name), invitations_for(name))
    await erase_person(transaction, name, alias)


async def continue_erasure(store: Store, bus: Bus) -> bool:
    """Do one batch of the work, and return whether there was any.

    Redis comes first, because its data later moves to the database and replaces what is there.
    """
    for name, erasure in (await owed_erasures(store, TABLES)).items():
        names = name, erasure.alias
        if await transact(store, bus, partial(_rename_recent_games, *names)):
            return True
        if await store.archive.write(partial(_rename_stored_games, *names)):
            return True
        await transact(store, bus, partial(_rename_recent_tables, *names))
        await store.archive.write(partial(_rename_stored_tables, *names))
        await drop_refusals(store, name)
        await finish_erasure(store, TABLES, name, erasure)
        return True
    return False


async def without_erased(
    transaction: Transaction, summary: GameSummary, erasures: dict[str, Erasure]
) -> GameSummary:
    for name in set(summary.players) if erasures else ():
        if (erasure := erasures.get(erased_field(name))) and summary.started < erasure.time:
            summary = await _rename_game(transaction, summary, name, erasure.alias)
            owe_scrub(transaction)
    return summary


async def _rename_recent_games(name: str, alias: str, transaction: Transaction) -> bool:
    positions = await transaction.store.redis.zrange(stored_games.finished_key(name), 0, BATCH - 1)
    for position in positions:
        stored_games.unindex_game(transaction, name, position)
        if summary := await transaction.get(SUMMARIES, undated(position), GameSummary):
            renamed = await _rename_game(transaction, summary, name, alias)
            stored_games.index_game(transaction, renamed)
    return bool(positions)


async def _rename_game(
    transaction: Transaction, summary: GameSummary, name: str, alias: str
) -> GameSummary:
    summary = _renamed_summary(summary, name, alias)
    if record := await stored_games.load_record(transaction.store, summary.id):
        stored_games.replace_record(transaction, record.id, _renamed_record(record, summary))
    return summary


def _rename_stored_games(name: str, alias: str, database: Database) -> bool:
    positions, renamed = database.positions(GameFilter(name), None, BATCH), []
    for row in database.game_rows([undated(position) for position in positions]):
        summary = _renamed_summary(msgspec.json.decode(row.summary, type=GameSummary), name, alias)
        record = _renamed_record(Record.from_json(zlib.decompress(row.record)), summary)
        renamed.append(GameRow(msgspec.json.encode(summary), record))
    database.add(Batch(games=renamed))
    return bool(positions)


def _renamed_summary(summary: GameSummary, name: str, alias: str) -> GameSummary:
    return replace(
        summary, players=[alias if player == name else player for player in summary.players]
    )


def _renamed_record(record: Record, summary: GameSummary) -> bytes:
    """A fault's message is the bot's own text, which may hold a name or a path."""
    ejections = [
        replace(ejection, message="erased", move=None)
        if summary.players[ejection.seat] != record.players[ejection.seat]
        else ejection
        for ejection in record.ejections
    ]
    return zlib.compress(replace(record, players=summary.players, ejections=ejections).to_json())


async def _rename_recent_tables(name: str, alias: str, transaction: Transaction) -> None:
    quoted = msgspec.json.encode(name)
    async for field, stored in transaction.store.redis.hscan_iter(ALL, count=1000):
        if quoted in stored and (table := await transaction.get(ALL, field.decode(), StoredTable)):
            table.rename(name, alias)
            transaction.put(ALL, field.decode(), table)


def _rename_stored_tables(name: str, alias: str, database: Database) -> None:
    quoted, after = msgspec.json.encode(name).decode(), ""
    while rows := database.tables_with(quoted, after, BATCH):
        after, renamed = rows[-1].position.decode(), []
        for row in rows:
            table = msgspec.json.decode(row.data, type=StoredTable)
            table.rename(name, alias)
            renamed.append(TableRow(row.position, msgspec.json.encode(table)))
        database.add(Batch(tables=renamed))
