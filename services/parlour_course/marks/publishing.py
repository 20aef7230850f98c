"""Publishing a tournament's marks, and withdrawing them."""

from collections.abc import Sequence

from msgspec.structs import replace

from parlour._store.transaction import Transaction
from parlour.messages.marks import Mark
from parlour_course.assignments.history import history_key, note_change
from parlour_course.assignments.published_marks import published_marks
from parlour_course.assignments.stored import StoredAssignment, save_assignment
from parlour_course.marks.text import change_text, changed_marks


async def note_publication(
    transaction: Transaction,
    assignment: StoredAssignment,
    tournament_id: str,
    by: str,
    marks: Sequence[Mark],
) -> None:
    """Make these the assignment's marks, and add each one that has changed to its history."""
    if not marks and assignment.marked_in != tournament_id:
        return
    before = await published_marks(transaction, assignment.marked_in)
    changes = changed_marks(list(before.values()), marks)
    await transaction.prefetch((history_key(assignment.id), account) for account in changes)
    for account, (old, new) in changes.items():
        text = f"published the mark: {change_text(old, new)}"
        await note_change(transaction, assignment.id, by, account, text)
    save_assignment(transaction, replace(assignment, marked_in=tournament_id if marks else None))
