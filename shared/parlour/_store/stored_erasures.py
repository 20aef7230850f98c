"""What the services must know of erased accounts, after the table manager has erased them.

erased   hash  a hash of a name -> its Erasure, for the games that were in play at the time
scrub    hash  "erased" -> when an account was last erased; "owed" -> when a name was last taken
               out of the stores, until their files have been rewritten
"""

import time
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Final

import msgspec

from parlour._store.committer import Change
from parlour._store.privacy import Erasure
from parlour._store.store import Store

ERASED: Final = "erased"
SCRUB: Final = "scrub"
JUST_NOW: Final = timedelta(minutes=5)
"""Longer than a replica remembers what an account has cost it."""


def erased_field(name: str) -> str:
    return sha256(name.encode()).hexdigest()


def owe_scrub(change: Change) -> None:
    change.run("HSET", SCRUB, "owed", time.time())


async def just_erased(store: Store, names: Collection[str]) -> set[str]:
    stored = await store.redis.hmget(ERASED, list(map(erased_field, names))) if names else []
    since = datetime.now(UTC) - JUST_NOW
    return {
        name
        for name, erasure in zip(names, stored, strict=True)
        if erasure and msgspec.json.decode(erasure, type=Erasure).time > since
    }
