"""Turns format 2's terms and hand-ins into one course, with an assignment for each game.

A game's name becomes its assignment's id, so the hand-ins, their files and their logs stay put.
"""

from msgspec.structs import replace

from parlour._store.privacy import close_unless_decided
from parlour._store.stored_accounts import all_accounts
from parlour._store.transaction import Transaction
from parlour.messages.accounts import Student
from parlour.messages.submissions import Assignment
from parlour_course.assignments.stored import (
    ASSIGNMENTS,
    StoredAssignment,
    load_assignment,
    save_assignment,
)
from parlour_course.courses.stored import (
    DEFAULT_NAME,
    FIRST_COURSE,
    Member,
    load_course,
    members_key,
    new_course,
    new_nickname,
    save_course,
)
from parlour_course.hand_ins.counting import Deadline
from parlour_course.hand_ins.stored import StoredHandIns, hand_ins_key


async def migrate_to_courses(removed: dict[str, Student], transaction: Transaction) -> None:
    """`removed` has the students whose accounts were removed, and who may yet come back."""
    redis, prefix = transaction.store.redis, hand_ins_key("")
    games = {key.decode().removeprefix(prefix) async for key in redis.scan_iter(f"{prefix}*", 1000)}
    games |= set(await transaction.store.fields(ASSIGNMENTS))
    accounts = await all_accounts(transaction.store)
    students = removed | {each.name: each.student for each in accounts if each.student}
    if await load_course(transaction, FIRST_COURSE) or not (games or students):
        return
    course = replace(await new_course(transaction, DEFAULT_NAME), is_for_everyone=not students)
    await save_course(transaction, course)
    for game in games:
        old = await load_assignment(transaction, game)
        terms = old.terms if old else Assignment(game=game)
        save_assignment(transaction, StoredAssignment(terms=terms, id=game, course_id=course.id))
        for stored in (await StoredHandIns.load_all(transaction.store, game)).values():
            _migrated(stored, terms).save(transaction)
            students.setdefault(stored.owner, Student())  # a late student, added by name alone
    if not course.is_for_everyone:
        nicknames: set[str] = set()
        for name, student in students.items():
            member = Member(new_nickname(nicknames), student.section)
            transaction.put(members_key(course.id), name, member)
        await close_unless_decided(transaction)


def _migrated(stored: StoredHandIns, terms: Assignment) -> StoredHandIns:
    """Only the operator could act after a deadline. So that counts, and stays active."""
    deadline = Deadline(terms, stored.extension)
    acceptances = {(each.submitted, each.version) for each in stored.versions}
    choices = [choice for choice in stored.choices if choice not in acceptances]
    return replace(
        stored,
        versions=[
            each if deadline.takes(each.submitted) else replace(each, timing="on-time")
            for each in stored.versions
        ],
        choices=[choice for choice in choices if deadline.takes(choice[0])],
        staff_choices=[choice for choice in choices if not deadline.takes(choice[0])],
        format=2,
    )
