"""How courses are kept in Redis.

courses          hash  a course's id -> its StoredCourse
courses:count    hash  "made" -> how many there have been. Ids count up, so none is used twice.
members:COURSE   hash  account -> its Member
"""

import re
from secrets import token_hex
from typing import Final, NamedTuple

import msgspec
from msgspec.structs import replace

from parlour._store.stored_accounts import all_accounts
from parlour._store.transaction import Transaction
from parlour.messages.accounts import Student
from parlour.messages.courses import Course

COURSES: Final = "courses"
FIRST_COURSE: Final = "1"
DEFAULT_NAME: Final = "main"
_COUNT: Final = "courses:count", "made"
_HALLS_OWN_ACCOUNT: Final = re.compile(r"local\d*|\w{1,12}-[0-9a-f]{6}")
"""The operator's own player, and the guests that commands make for local bots."""


class StoredCourse(msgspec.Struct, frozen=True):
    course: Course
    format: int = 1


class Member(msgspec.Struct, frozen=True, omit_defaults=True):
    """A student's place in one course."""

    nickname: str
    section: str = ""
    has_left: bool = False


class ClassList(NamedTuple):
    """A course's students by account, each with their section in that course."""

    students: dict[str, Student]
    left: dict[str, Student]
    nicknames: dict[str, str]


async def stored_courses(transaction: Transaction) -> list[Course]:
    stored = await transaction.decoded(COURSES, StoredCourse)
    return [stored[course_id].course for course_id in sorted(stored, key=int)]


async def all_courses(transaction: Transaction) -> list[Course]:
    """A hall that has no course has one for everyone, which is stored when it is first used."""
    if courses := await stored_courses(transaction):
        return courses
    return [replace(await new_course(transaction, DEFAULT_NAME), is_for_everyone=True)]


async def new_course(transaction: Transaction, name: str) -> Course:
    return Course(id=str(1 + (await transaction.get(*_COUNT, int) or 0)), name=name)


async def load_course(transaction: Transaction, course_id: str) -> Course | None:
    stored = await transaction.get(COURSES, course_id, StoredCourse)
    return stored.course if stored else None


async def save_course(transaction: Transaction, course: Course) -> None:
    if await load_course(transaction, course.id) is None:
        transaction.put(*_COUNT, int(course.id))
    transaction.put(COURSES, course.id, StoredCourse(course))


def members_key(course_id: str) -> str:
    return f"members:{course_id}"


def new_nickname(taken: set[str]) -> str:
    """Return a nickname that is not among `taken`, and add it to them."""
    while (nickname := f"student-{token_hex(2)}") in taken:
        pass
    taken.add(nickname)
    return nickname


async def load_class(transaction: Transaction, course: Course) -> ClassList:
    """A student whose account is removed is in neither list, until the account is back."""
    accounts = sorted(await all_accounts(transaction.store), key=lambda each: each.name.casefold())
    if course.is_for_everyone:
        everyone = {
            account.name: account.student or Student()
            for account in accounts
            if account.name not in course.staff
            and not account.is_guest
            and (account.student or not _HALLS_OWN_ACCOUNT.fullmatch(account.name))
        }
        return ClassList(everyone, {}, {})
    members = await transaction.store.decoded(members_key(course.id), Member)
    found = ClassList({}, {}, {})
    for account in accounts:
        if member := members.get(account.name):
            student = replace(account.student or Student(), section=member.section)
            (found.left if member.has_left else found.students)[account.name] = student
            found.nicknames[account.name] = member.nickname
    return found


async def nicknames_in(
    transaction: Transaction, course: Course, names: list[str]
) -> dict[str, str]:
    """Return the nickname of each of `names` that has one, unless the course shows names."""
    if course.shows_names or not names:
        return {}
    stored = await transaction.store.redis.hmget(members_key(course.id), names)
    return {
        name: msgspec.json.decode(member, type=Member).nickname
        for name, member in zip(names, stored, strict=True)
        if member
    }
