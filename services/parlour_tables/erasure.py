"""Taking a name out of what a hall keeps. The games stay whole, under an alias.

erased   hash  a hash of a name -> its Erasure, for the games that were in play at the time
"""

import zlib
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from secrets import token_hex
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._protocol import TABLES, to_service
from parlour._service import (
    FINISHED,
    RECORDS,
    SUMMARIES,
    Erasure,
    Store,
    Transaction,
    Wake,
    delete_hand_ins,
    erasures_key,
    load_record,
    owed_erasures,
)
from parlour.messages.arena import ARENA
from parlour.messages.results import GameSummary
from parlour.registry import game_names
from parlour_tables.lobby import ALL, invitations_for, tables_of
from parlour_tables.stats import stats_field
from parlour_tables.table import StoredTable

ERASED: Final = "erased"
KEPT: Final = timedelta(days=30)
BATCH: Final = 200


def _field(name: str) -> str:
    return sha256(name.encode()).hexdigest()


async def has_history(store: Store, name: str) -> bool:
    reading = store.redis.pipeline().exists(f"{FINISHED}:{name}")
    for game in game_names():
        reading.hexists(f"submissions:{game}", name).hexists(*stats_field(game, name))
    return any(await reading.execute())


async def begin_erasure(transaction: Transaction, name: str) -> None:
    erasure = Erasure(f"former-{token_hex(4)}", datetime.now(UTC))
    transaction.put(ERASED, _field(name), erasure)
    for service in (TABLES, ARENA):
        transaction.put(erasures_key(service), name, erasure)
    transaction.post(to_service(ARENA), Wake())
    for game in game_names():
        transaction.delete(*stats_field(game, name))
    transaction.run("DEL", tables_of(name), invitations_for(name))
    await delete_hand_ins(transaction, name)


async def continue_erasure(transaction: Transaction) -> bool:
    """Does a batch of the work. Returns whether there was any."""
    store = transaction.store
    for name, erasure in (await owed_erasures(store, TABLES)).items():
        index = f"{FINISHED}:{name}"
        members = await store.redis.zrange(index, 0, BATCH - 1)
        for member in members:
            game_id = member.decode().partition(":")[2]
            if summary := await transaction.get(SUMMARIES, game_id, GameSummary):
                await _rename_game(transaction, summary, name, erasure.alias)
            transaction.run("ZREM", index, member)
            transaction.run("ZADD", f"{FINISHED}:{erasure.alias}", 0, member)
        if not members:
            await _rename_tables(transaction, name, erasure.alias)
            transaction.delete(erasures_key(TABLES), name)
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
        if (erasure := erasures.get(_field(name))) and summary.started < erasure.time:
            summary = await _rename_game(transaction, summary, name, erasure.alias)
    return summary


async def _rename_game(
    transaction: Transaction, summary: GameSummary, name: str, alias: str
) -> GameSummary:
    """A fault's message is the bot's own text, which may hold a name or a path."""
    players = [alias if it == name else it for it in summary.players]
    if record := await load_record(transaction.store, summary.id):
        ejections = [
            replace(it, message="erased", move=None)
            if players[it.seat] != record.players[it.seat]
            else it
            for it in record.ejections
        ]
        record = replace(record, players=players, ejections=ejections)
        transaction.run("HSET", RECORDS, record.id, zlib.compress(record.to_json()))
    transaction.put(SUMMARIES, summary.id, summary := replace(summary, players=players))
    return summary


async def _rename_tables(transaction: Transaction, name: str, alias: str) -> None:
    quoted = msgspec.json.encode(name)
    async for field, stored in transaction.store.redis.hscan_iter(ALL, count=1000):
        if quoted in stored and (table := await transaction.get(ALL, field.decode(), StoredTable)):
            table.rename(name, alias)
            transaction.put(ALL, field.decode(), table)
