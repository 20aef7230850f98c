"""Rewriting the stores' files after an erasure, since their logs still hold the old data."""

import asyncio
import time
from contextlib import suppress
from typing import Final

from redis import ResponseError

from parlour._protocol.routes import TABLES
from parlour._store.privacy import erasures_key
from parlour._store.store import Store
from parlour._store.stored_accounts import ACCOUNTS
from parlour._store.stored_erasures import finish_scrub, scrub_owed_since
from parlour._store.stored_games import owed_key
from parlour.messages.arena import ARENA
from parlour_tables.results.archiving import Mover

SETTLE_SECONDS: Final = 4.0
"""After this long, every heartbeat that may have held the name has been replaced or dropped."""
POLL_SECONDS: Final = 0.1


async def scrub_stores(store: Store, mover: Mover) -> None:
    """Rewrite the files if that is owed and possible now. It stays owed until both are clean."""
    owed = await scrub_owed_since(store)
    if owed is None or abs(time.time() - float(owed)) < SETTLE_SECONDS:
        return
    if await store.redis.exists(erasures_key(TABLES), erasures_key(ARENA), owed_key(ACCOUNTS)):
        return
    if await mover.move_batch():  # the database may have files to delete yet
        return
    if not await store.archive.write(lambda database: database.scrub()):
        return
    with suppress(ResponseError):  # somebody else's Redis may forbid these commands
        await _wait_for_rewrite(store)  # one that is under way may have begun too early
        await store.redis.bgrewriteaof()
        if not await _wait_for_rewrite(store):
            return
    await finish_scrub(store, owed)


async def _wait_for_rewrite(store: Store) -> bool:
    """Wait until Redis is not rewriting its file, and return whether its last rewrite worked."""
    while True:
        state = await store.redis.info("persistence")
        if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
            return bool(state["aof_last_bgrewrite_status"] == "ok")
        await asyncio.sleep(POLL_SECONDS)
