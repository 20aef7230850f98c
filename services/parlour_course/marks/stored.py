"""How a hall keeps its markings.

markings          hash  a marking's id -> its Marking
markings:open     set   those with anything left to do
blocks:MARKING    hash  a block's key -> its BlockResult, deflated
shown-deals       hash  the fingerprint of a list of deals -> when any of them was first shown

The games of each block, with their logs, are a file.
"""

from datetime import UTC, datetime
from typing import Final

import msgspec

from parlour._store.store import Store
from parlour._store.stored_files import delete_file, load_file, put_file
from parlour._store.stored_jobs import all_jobs, drop_job
from parlour._store.transaction import Transaction
from parlour_course.marks.plan import Marking
from parlour_course.marks.playing import BlockResult, KeptGame, PlayedBlock, read_games, read_result

MARKINGS: Final = "markings"
OPEN_MARKINGS: Final = "markings:open"
SHOWN: Final = "shown-deals"


def _blocks_key(marking_id: str) -> str:
    return f"blocks:{marking_id}"


def _games_file(marking_id: str, key: str) -> str:
    return f"blocks/{marking_id}/{key}"


async def load_marking(transaction: Transaction, marking_id: str) -> Marking | None:
    return await transaction.get(MARKINGS, marking_id.strip().lower(), Marking)


async def markings_of(store: Store, assignment_id: str) -> list[Marking]:
    markings = (await store.decoded(MARKINGS, Marking)).values()
    return [marking for marking in markings if marking.assignment_id == assignment_id]


def save_marking(transaction: Transaction, marking: Marking) -> None:
    transaction.put(MARKINGS, marking.id, marking)
    transaction.run("SREM" if marking.has_ended else "SADD", OPEN_MARKINGS, marking.id)


async def save_block(transaction: Transaction, marking_id: str, played: PlayedBlock) -> None:
    if await transaction.store.redis.hexists(MARKINGS, marking_id):
        transaction.run("HSET", _blocks_key(marking_id), played.key, played.result)
        put_file(transaction, _games_file(marking_id, played.key), played.games)


async def done_blocks(store: Store, marking_id: str) -> set[str]:
    return {key.decode() for key in await store.redis.hkeys(_blocks_key(marking_id))}


async def load_results(store: Store, marking_id: str, keys: list[str]) -> dict[str, BlockResult]:
    """Return the result of each of these blocks that has one."""
    stored = await store.redis.hmget(_blocks_key(marking_id), keys) if keys else []
    return {key: read_result(packed) for key, packed in zip(keys, stored, strict=True) if packed}


async def load_games(store: Store, marking_id: str, key: str) -> list[KeptGame]:
    """Return a block's games, or none if it has not been played."""
    packed = await load_file(store, _games_file(marking_id, key))
    return read_games(packed) if packed else []


async def delete_blocks(transaction: Transaction, marking_id: str, kept_runs: set[str]) -> None:
    """Delete a marking's blocks, and its jobs, other than those of the runs with these keys."""
    for key in await done_blocks(transaction.store, marking_id):
        if key.partition("-")[0] not in kept_runs:
            transaction.delete(_blocks_key(marking_id), key)
            delete_file(transaction, _games_file(marking_id, key))
    await drop_jobs(transaction, marking_id)


async def drop_jobs(transaction: Transaction, marking_id: str) -> None:
    for job in await all_jobs(transaction.store):
        if job.marking_id == marking_id:
            drop_job(transaction, job.id)


async def shown_times(store: Store) -> dict[str, datetime]:
    return await store.decoded(SHOWN, datetime)


def note_shown(transaction: Transaction, marking: Marking) -> None:
    """From now on, a new version is measured on none of the lists that are in use."""
    now = msgspec.json.encode(datetime.now(UTC))
    for deal_list in marking.deal_lists:
        transaction.run("HSETNX", SHOWN, marking.fingerprint(deal_list), now)
