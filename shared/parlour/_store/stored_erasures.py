"""What the services must know of erased accounts, after the table manager has erased them.

erased   hash  a hash of a name -> its Erasure, for the games that were in play at the time
scrub    hash  "erased" -> when an account was last erased; "owed" -> when a name was last taken
               out of the stores, until their files have been rewritten
"""

import time
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Final, cast

import msgspec

from parlour._protocol.routes import TABLES
from parlour._store.committer import Change
from parlour._store.privacy import Erasure, erasures_key
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages.arena import ARENA

ERASED: Final = "erased"
SCRUB: Final = "scrub"
KEPT: Final = timedelta(days=30)
JUST_NOW: Final = timedelta(minutes=5)
"""This is longer than a replica remembers what an account has cost it."""


def erased_field(name: str) -> str:
    return sha256(name.encode()).hexdigest()


def record_erasure(transaction: Transaction, name: str, erasure: Erasure) -> None:
    transaction.put(ERASED, erased_field(name), erasure)
    note_erasure(transaction)
    for service in (TABLES, ARENA):
        transaction.put(erasures_key(service), name, erasure)


def note_erasure(transaction: Transaction) -> None:
    """Have the runners delete their copies of bots, and the stores rewrite their files."""
    transaction.run("HSET", SCRUB, "erased", time.time())
    owe_scrub(transaction)


async def finish_erasure(store: Store, service: str, name: str, erasure: Erasure) -> None:
    done = Change()
    owe_scrub(done)
    done.delete_if_unchanged(erasures_key(service), name, msgspec.json.encode(erasure))
    await store.commit([done])


async def recent_erasures(transaction: Transaction) -> dict[str, Erasure]:
    """Return the erasures by `erased_field`, and delete those that are older than `KEPT`."""
    found = await transaction.store.decoded(ERASED, Erasure)
    for field, erasure in found.items():
        if datetime.now(UTC) - erasure.time > KEPT:
            transaction.delete(ERASED, field)
    return found


async def last_erasure(store: Store) -> bytes | None:
    """Return a value that changes whenever an account is erased."""
    return cast("bytes | None", await store.redis.hget(SCRUB, "erased"))


def owe_scrub(change: Change) -> None:
    change.run("HSET", SCRUB, "owed", time.time())


async def scrub_owed_since(store: Store) -> bytes | None:
    return cast("bytes | None", await store.redis.hget(SCRUB, "owed"))


async def finish_scrub(store: Store, owed_since: bytes) -> None:
    await store.delete_if_unchanged(SCRUB, "owed", owed_since)


async def just_erased(store: Store, names: Collection[str]) -> set[str]:
    stored = await store.redis.hmget(ERASED, list(map(erased_field, names))) if names else []
    since = datetime.now(UTC) - JUST_NOW
    return {
        name
        for name, erasure in zip(names, stored, strict=True)
        if erasure and msgspec.json.decode(erasure, type=Erasure).time > since
    }
