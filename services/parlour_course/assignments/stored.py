"""How assignments are kept in Redis.

assignments   hash  an assignment's id -> its StoredAssignment

An id is the game's name, with a number after it if another assignment has that already.
"""

import itertools
from collections.abc import Collection
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour._store.transaction import Transaction
from parlour.messages.courses import Course
from parlour.messages.submissions import Assignment
from parlour_course.courses.stored import load_course, save_course

ASSIGNMENTS: Final = "assignments"


class StoredAssignment(msgspec.Struct, frozen=True, kw_only=True):
    terms: Assignment = msgspec.field(name="assignment")
    id: str = ""
    course_id: str = ""
    marked_in: str | None = None
    """The tournament whose marks were last published."""
    incomplete_imports: frozenset[str] = frozenset()
    """The names of the downloads that have work which was not taken in."""
    format: int = 2

    def public(self, course: Course) -> Assignment:
        return replace(self.terms, course=course.name)


async def all_assignments(transaction: Transaction) -> list[StoredAssignment]:
    stored = await transaction.decoded(ASSIGNMENTS, StoredAssignment)
    return sorted(stored.values(), key=lambda assignment: assignment.terms.title.casefold())


async def assignments_of(
    transaction: Transaction, course_ids: Collection[str]
) -> list[StoredAssignment]:
    return [each for each in await all_assignments(transaction) if each.course_id in course_ids]


async def load_assignment(transaction: Transaction, assignment_id: str) -> StoredAssignment | None:
    return await transaction.get(ASSIGNMENTS, assignment_id, StoredAssignment)


async def new_assignment(transaction: Transaction, course: Course, game: str) -> StoredAssignment:
    for number in itertools.count(1):
        assignment_id = game if number == 1 else f"{game}_{number}"
        if await load_assignment(transaction, assignment_id) is None:
            break
    return StoredAssignment(terms=Assignment(game=game), id=assignment_id, course_id=course.id)


def save_assignment(transaction: Transaction, assignment: StoredAssignment) -> None:
    transaction.put(ASSIGNMENTS, assignment.id, assignment)


async def save_if_new(
    transaction: Transaction, course: Course, assignment: StoredAssignment
) -> None:
    """An assignment that nobody has set, and its course, are stored when they are first used."""
    if await load_course(transaction, course.id) is None:
        await save_course(transaction, course)
    if await load_assignment(transaction, assignment.id) is None:
        save_assignment(transaction, assignment)
