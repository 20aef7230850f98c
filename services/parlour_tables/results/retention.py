"""Deleting old games and tables, on a hall whose operator has asked for that."""

from datetime import datetime
from functools import partial
from typing import Final

import msgspec

from parlour._amqp.bus import Bus
from parlour._protocol.routes import TABLES
from parlour._store.positions import dated, undated
from parlour._store.store import Store
from parlour._store.stored_games import FINISHED, SEALED, SUMMARIES, drop_game, owed_key
from parlour._store.transaction import Transaction, transact
from parlour.messages.results import GameSummary
from parlour_tables.tables.lobby import ALL, DONE

BATCH: Final = 500


async def forget_before(cutoff: datetime, store: Store, bus: Bus) -> bool:
    """Delete a batch from each store, and return whether the database may have more."""
    await transact(store, bus, partial(_forget_recent, cutoff))
    return await store.archive.write(
        lambda database: database.delete_before(dated(cutoff, ""), BATCH)
    )


async def _forget_recent(cutoff: datetime, transaction: Transaction) -> None:
    """A game that is sealed, or whose result is yet to be counted, waits."""
    redis, end = transaction.store.redis, f"({dated(cutoff, '')}"
    for member in await redis.zrangebylex(FINISHED, "-", end, 0, BATCH):
        game_id = undated(member)
        is_uncounted = await transaction.get(owed_key(TABLES), game_id, msgspec.Raw)
        if not (is_uncounted or await redis.sismember(SEALED, game_id)):
            summary = await transaction.get(SUMMARIES, game_id, GameSummary)
            drop_game(transaction, member, summary.players if summary else [])
    for member in await redis.zrangebylex(DONE, "-", end, 0, BATCH):
        transaction.run("ZREM", DONE, member)
        transaction.delete(ALL, undated(member))
