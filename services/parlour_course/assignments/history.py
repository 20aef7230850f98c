"""Who changed a deadline, a version or a mark, and when.

history:ASSIGNMENT   hash  account, or nothing for the whole class -> a list of HistoryEntry
"""

from datetime import UTC, datetime
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour._store.transaction import Transaction
from parlour.messages.submissions import HistoryEntry

MAX_ENTRIES: Final = 5000


def history_key(assignment_id: str) -> str:
    return f"history:{assignment_id}"


async def note_change(
    transaction: Transaction, assignment_id: str, by: str, student: str, text: str
) -> None:
    key = history_key(assignment_id)
    entries = await transaction.get(key, student, list[HistoryEntry]) or []
    if len(entries) >= MAX_ENTRIES:
        message = f"an assignment keeps {MAX_ENTRIES:,} changes for a student, and has no more room"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
    entry = HistoryEntry(time=datetime.now(UTC), by=by, student=student, text=text)
    transaction.put(key, student, [*entries, entry])


async def load_history(transaction: Transaction, assignment_id: str) -> list[HistoryEntry]:
    stored = await transaction.store.decoded(history_key(assignment_id), list[HistoryEntry])
    return [entry for entries in stored.values() for entry in entries]
