"""Taking a name out of what a hall keeps. The games stay whole, under an alias."""

import time
import zlib
from datetime import UTC, datetime, timedelta
from functools import partial
from secrets import token_hex
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._amqp.bus import Bus
from parlour._protocol.internal_messages import Wake
from parlour._protocol.routes import TABLES, to_service
from parlour._store.committer import Change
from parlour._store.database.database import Database
from parlour._store.database.rows import Batch, GameFilter, GameRow, TableRow
from parlour._store.positions import undated
from parlour._store.privacy import Erasure, erasures_key, owed_erasures
from parlour._store.store import Store
from parlour._store.stored_erasures import ERASED, SCRUB, erased_field, owe_scrub
from parlour._store.stored_games import FINISHED, RECORDS, SUMMARIES, load_record
from parlour._store.transaction import Transaction, transact
from parlour.messages.arena import ARENA
from parlour.messages.results import GameSummary
from parlour.record import Record
from parlour.registry import game_names
from parlour_course.hand_ins.stored import delete_hand_ins
from parlour_tables.results.stats import stats_field
from parlour_tables.tables.lobby import ALL, invitations_for, tables_of
from parlour_tables.tables.table import StoredTable

KEPT: Final = timedelta(days=30)
BATCH: Final = 50
SCAN_SECONDS: Final = 120.0
"""Tables have no index by name, so the database reads them all."""


async def has_history(store: Store, name: str) -> bool:
    reading = store.redis.pipeline().exists(f"{FINISHED}:{name}")
    for game in game_names():
        reading.hexists(f"submissions:{game}", name).hexists(*stats_field(game, name))
    if any(await reading.execute()):
        return True
    return bool(await store.archive.run(lambda it: it.positions(GameFilter(name), None, 1)))


async def begin_erasure(transaction: Transaction, name: str) -> None:
    erasure = Erasure(f"former-{token_hex(4)}", datetime.now(UTC))
    transaction.put(ERASED, erased_field(name), erasure)
    transaction.run("HSET", SCRUB, "erased", time.time())
    owe_scrub(transaction)
    for service in (TABLES, ARENA):
        transaction.put(erasures_key(service), name, erasure)
    transaction.post(to_service(ARENA), Wake())
    for game in game_names():
        transaction.delete(*stats_field(game, name))
    transaction.run("DEL", tables_of(name), invitations_for(name))
    await delete_hand_ins(transaction, name)


async def continue_erasure(store: Store, bus: Bus) -> bool:
    """Does a batch of the work. Returns whether there was any.

    Redis comes first: what it holds is on its way to the database, and replaces what is there.
    """
    for name, erasure in (await owed_erasures(store, TABLES)).items():
        names = name, erasure.alias
        if await transact(store, bus, partial(_rename_recent_games, *names)):
            return True
        if await store.archive.run(partial(_rename_stored_games, *names), SCAN_SECONDS):
            return True
        await transact(store, bus, partial(_rename_recent_tables, *names))
        await store.archive.run(partial(_rename_stored_tables, *names), SCAN_SECONDS)
        await _drop_refusals(store, name)
        done = Change()
        owe_scrub(done)
        done.expect(erasures_key(TABLES), name, msgspec.json.encode(erasure))
        done.run("HDEL", erasures_key(TABLES), name)
        await store.commit([done])
        return True
    return False


async def recent_erasures(transaction: Transaction) -> dict[str, Erasure]:
    stored = await transaction.store.fields(ERASED)
    found = {field: msgspec.json.decode(it, type=Erasure) for field, it in stored.items()}
    for field, erasure in found.items():
        if datetime.now(UTC) - erasure.time > KEPT:
            transaction.delete(ERASED, field)
    return found


async def without_erased(
    transaction: Transaction, summary: GameSummary, erasures: dict[str, Erasure]
) -> GameSummary:
    for name in set(summary.players) if erasures else ():
        if (erasure := erasures.get(erased_field(name))) and summary.started < erasure.time:
            summary = await _rename_game(transaction, summary, name, erasure.alias)
            owe_scrub(transaction)
    return summary


async def _drop_refusals(store: Store, name: str) -> None:
    """The receipt of a request that was refused keeps the reason, which may name the account."""
    keys = [key async for key in store.redis.scan_iter("receipt:*", count=1000)]
    reading = store.redis.pipeline(transaction=False)
    for key in keys:
        reading.hget(key, "receipt")
    for key, receipt in zip(keys, await reading.execute(), strict=True):
        if receipt and b'"refusal"' in receipt and name.casefold() in receipt.decode().casefold():
            await store.redis.delete(key)


async def _rename_recent_games(name: str, alias: str, transaction: Transaction) -> bool:
    index = f"{FINISHED}:{name}"
    members = await transaction.store.redis.zrange(index, 0, BATCH - 1)
    for member in members:
        transaction.run("ZREM", index, member)
        if summary := await transaction.get(SUMMARIES, undated(member), GameSummary):
            await _rename_game(transaction, summary, name, alias)
            transaction.run("ZADD", f"{FINISHED}:{alias}", 0, member)
    return bool(members)


async def _rename_game(
    transaction: Transaction, summary: GameSummary, name: str, alias: str
) -> GameSummary:
    summary = _renamed_summary(summary, name, alias)
    if record := await load_record(transaction.store, summary.id):
        transaction.run("HSET", RECORDS, record.id, _renamed_record(record, summary))
    transaction.put(SUMMARIES, summary.id, summary)
    return summary


def _rename_stored_games(name: str, alias: str, database: Database) -> bool:
    positions, renamed = database.positions(GameFilter(name), None, BATCH), []
    for row in filter(None, map(database.game_row, map(undated, positions))):
        summary = _renamed_summary(msgspec.json.decode(row.summary, type=GameSummary), name, alias)
        record = _renamed_record(Record.from_json(zlib.decompress(row.record)), summary)
        renamed.append(GameRow(msgspec.json.encode(summary), record))
    database.add(Batch(games=renamed))
    return bool(positions)


def _renamed_summary(summary: GameSummary, name: str, alias: str) -> GameSummary:
    return replace(summary, players=[alias if it == name else it for it in summary.players])


def _renamed_record(record: Record, summary: GameSummary) -> bytes:
    """A fault's message is the bot's own text, which may hold a name or a path."""
    ejections = [
        replace(it, message="erased", move=None)
        if summary.players[it.seat] != record.players[it.seat]
        else it
        for it in record.ejections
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
