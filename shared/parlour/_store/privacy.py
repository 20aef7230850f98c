"""What a hall shows, and the names that it has erased.

settings                hash  "privacy" -> the StoredPrivacy
owed:erasures:SERVICE   hash  name -> its Erasure, until that service has carried it out
"""

from datetime import datetime
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._protocol.names import HALL, OPERATOR, VISITOR
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.accounts import Privacy

_PRIVACY: Final = "settings", "privacy"


class StoredPrivacy(msgspec.Struct, frozen=True):
    privacy: Privacy
    has_decided_visitors: bool = True
    format: int = 1


async def load_privacy(source: Store | Transaction) -> Privacy:
    """A transaction that has read the settings commits only if they have not changed since."""
    transaction = source if isinstance(source, Transaction) else Transaction(source)
    stored = await transaction.get(*_PRIVACY, StoredPrivacy)
    return stored.privacy if stored else Privacy()


async def save_privacy(transaction: Transaction, privacy: Privacy, decides_visitors: bool) -> None:
    stored = await transaction.get(*_PRIVACY, StoredPrivacy)
    has_decided = decides_visitors or bool(stored and stored.has_decided_visitors)
    transaction.put(*_PRIVACY, StoredPrivacy(privacy, has_decided))


async def close_unless_decided(transaction: Transaction) -> bool:
    """Close the hall to visitors unless the operator has chosen, and return whether it was open."""
    stored = await transaction.get(*_PRIVACY, StoredPrivacy) or StoredPrivacy(Privacy(), False)
    if stored.has_decided_visitors or not stored.privacy.visitors:
        return False
    transaction.put(*_PRIVACY, StoredPrivacy(replace(stored.privacy, visitors=False), False))
    return True


def require_admitted(privacy: Privacy, sender: str) -> None:
    if sender == VISITOR and not privacy.visitors:
        raise ParlourError(ErrorCode.FORBIDDEN, "this hall is closed to visitors; sign in")


def sees_results(privacy: Privacy, sender: str) -> bool:
    """Return whether the sender may see other people's results."""
    is_admitted = privacy.visitors or sender != VISITOR
    return sender in (OPERATOR, HALL) or (privacy.results and is_admitted)


def require_results(privacy: Privacy, sender: str) -> None:
    if not sees_results(privacy, sender):
        message = "standings and others' games are closed until the operator opens them"
        raise ParlourError(ErrorCode.FORBIDDEN, message)


class Erasure(msgspec.Struct, frozen=True):
    """Games that began before `time` show `alias` in place of the erased name."""

    alias: str
    time: datetime
    format: int = 1


def erasures_key(service: str) -> str:
    return f"owed:erasures:{service}"


async def owed_erasures(store: Store, service: str) -> dict[str, Erasure]:
    return await store.decoded(erasures_key(service), Erasure)


def drop_owed_erasure(transaction: Transaction, service: str, name: str) -> None:
    transaction.delete(erasures_key(service), name)
