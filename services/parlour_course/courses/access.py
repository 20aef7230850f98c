"""Who may do what in a course, and which course a request means."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Final, NamedTuple

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, VISITOR
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.courses import Course
from parlour_course.courses.stored import Member, all_courses, members_key


class Rank(IntEnum):
    """Each rank may do all that the lower ones may."""

    OUTSIDER = 0
    READER = 1
    """A student who has left, or a visitor to a course that is for everyone."""
    STUDENT = 2
    ASSISTANT = 3
    TEACHER = 4
    OPERATOR = 5


_HOLDERS: Final = {
    Rank.STUDENT: "a student who is still in the course",
    Rank.ASSISTANT: "the course's staff",
    Rank.TEACHER: "the course's teacher",
    Rank.OPERATOR: "an operator",
}


class Access(NamedTuple):
    """One account's standing in one course."""

    account: str
    course: Course
    rank: Rank

    @property
    def is_staff(self) -> bool:
        return self.rank >= Rank.ASSISTANT

    def require(self, rank: Rank) -> None:
        if self.rank < rank:
            raise ParlourError(ErrorCode.FORBIDDEN, f"only {_HOLDERS[rank]} may do that")

    def require_to_change(self, rank: Rank) -> None:
        self.require(rank)
        if self.course.is_archived:
            message = f"the course {self.course.name} is archived, so nothing in it can be changed"
            raise ParlourError(ErrorCode.ARCHIVED, message)


async def access_to(transaction: Transaction, account: str, course: Course) -> Access:
    if account == OPERATOR:
        rank = Rank.OPERATOR
    elif role := course.staff.get(account):
        rank = Rank.TEACHER if role == "teacher" else Rank.ASSISTANT
    elif course.is_for_everyone:
        rank = Rank.READER if account == VISITOR else Rank.STUDENT
    elif member := await transaction.get(members_key(course.id), account, Member):
        rank = Rank.READER if member.has_left else Rank.STUDENT
    else:
        rank = Rank.OUTSIDER
    return Access(account, course, rank)


async def own_courses(transaction: Transaction, account: str) -> list[Access]:
    courses = await all_courses(transaction)
    await transaction.prefetch((members_key(course.id), account) for course in courses)
    found = [await access_to(transaction, account, course) for course in courses]
    return [access for access in found if access.rank > Rank.OUTSIDER]


async def meant_courses(transaction: Transaction, account: str, typed: str) -> list[Access]:
    """Return the course that is named. With no name, return those that the account is in now."""
    own = await own_courses(transaction, account)
    if not own:
        raise ParlourError(
            ErrorCode.UNKNOWN_COURSE,
            f"{account} is in no course; the operator can change that with `parlour course join`",
        )
    if not typed.strip():
        current = min(map(_distance, own))
        return [access for access in own if _distance(access) == current]
    if named := [access for access in own if is_same_name(access.course.name, typed)]:
        return named
    raise ParlourError(
        ErrorCode.UNKNOWN_COURSE,
        f"there is no course '{printable(typed, 64)}'; there is {_names(own)}",
    )


async def find_course(transaction: Transaction, account: str, typed: str) -> Access:
    return only_course(await meant_courses(transaction, account, typed))


def only_course(candidates: list[Access]) -> Access:
    if len(candidates) > 1:
        message = f"choose one of {_names(candidates)} with --course"
        raise ParlourError(ErrorCode.AMBIGUOUS, message)
    return candidates[0]


def _distance(access: Access) -> tuple[bool, bool, bool]:
    """Order an account's courses, with those that it most likely means first."""
    is_merely_open = access.course.is_for_everyone and not access.is_staff
    return access.course.is_archived, access.rank == Rank.READER, is_merely_open


def _names(accesses: Iterable[Access]) -> str:
    return ", ".join(access.course.name for access in accesses)


def is_same_name(name: str, typed: str) -> bool:
    return name.casefold() == " ".join(typed.split()).casefold()


def checked_name(typed: str) -> str:
    """Return the name of a course, an assignment or a team, with its spaces tidied."""
    name = " ".join(typed.split())
    if not name.isprintable() or not any(map(str.isalnum, name)):
        message = f"'{printable(typed, 64)}' cannot be a name: it needs a letter or a digit"
        raise ParlourError(ErrorCode.BAD_NAME, message)
    return name
