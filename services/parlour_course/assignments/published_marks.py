"""The marks that students see. They stay as they are until they are published again.

published          hash  tournament -> its course's id, while its marks are published
marks:TOURNAMENT   hash  account -> its Mark
"""

from collections.abc import Sequence
from typing import Final

from parlour._store.transaction import Transaction
from parlour.messages.marks import Mark

PUBLISHED: Final = "published"


def marks_key(tournament_id: str) -> str:
    return f"marks:{tournament_id}"


async def published_mark(
    transaction: Transaction, tournament_id: str | None, account: str
) -> Mark | None:
    return await transaction.get(marks_key(tournament_id), account, Mark) if tournament_id else None


async def published_marks(transaction: Transaction, tournament_id: str | None) -> dict[str, Mark]:
    return await transaction.store.decoded(marks_key(tournament_id), Mark) if tournament_id else {}


def save_marks(
    transaction: Transaction, tournament_id: str, course_id: str, marks: Sequence[Mark]
) -> None:
    """Replace a tournament's published marks. With no marks, this withdraws them."""
    transaction.run("DEL", marks_key(tournament_id))
    transaction.delete(PUBLISHED, tournament_id)
    if marks:
        transaction.put(PUBLISHED, tournament_id, course_id)
    for mark in marks:
        transaction.put(marks_key(tournament_id), mark.player, mark)
