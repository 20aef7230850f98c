"""Receipts, which let a request that is sent twice take effect only once.

receipt:DIGEST   hash  "receipt" -> the Receipt, until the key expires
"""

from typing import Final

import msgspec

from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.messages import Error

RECEIPT_PREFIX: Final = "receipt:"
_FIELD: Final = "receipt"


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    """What came of a request: the table that it was about, a hand-in's version, or a refusal."""

    table: str | None = None
    version: int | None = None
    refusal: Error | None = None
    """A refusal is kept so that a repeat cannot succeed after its sender was told of it."""


def receipt_field(digest: str) -> tuple[str, str]:
    return RECEIPT_PREFIX + digest, _FIELD


def save_receipt(transaction: Transaction, digest: str, receipt: Receipt, seconds: int) -> None:
    transaction.put(*receipt_field(digest), receipt)
    transaction.run("EXPIRE", RECEIPT_PREFIX + digest, seconds)


async def drop_refusals(store: Store, name: str) -> None:
    """Delete the receipts of refusals that mention an account which is being erased."""
    keys = [key async for key in store.redis.scan_iter(f"{RECEIPT_PREFIX}*", count=1000)]
    reading = store.redis.pipeline(transaction=False)
    for key in keys:
        reading.hget(key, _FIELD)
    for key, stored in zip(keys, await reading.execute(), strict=True):
        is_refusal = stored and msgspec.json.decode(stored, type=Receipt).refusal
        if is_refusal and name.casefold() in stored.decode().casefold():
            await store.redis.delete(key)
