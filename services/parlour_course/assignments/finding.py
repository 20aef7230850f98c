"""Which assignment a request means. Where it could mean two, it is refused with both."""

from typing import NamedTuple

from parlour import ErrorCode, ParlourError, find_game, game_names
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.submissions import Assignment, AssignmentRequest
from parlour_course.assignments.stored import (
    StoredAssignment,
    assignments_of,
    new_assignment,
    save_if_new,
)
from parlour_course.courses.access import Access, Rank, is_same_name, meant_courses, only_course


class Found(NamedTuple):
    """An assignment, and the standing in its course of the account that asked for it."""

    access: Access
    stored: StoredAssignment

    @property
    def terms(self) -> Assignment:
        return self.stored.public(self.access.course)

    async def begin_change(self, transaction: Transaction, rank: Rank) -> None:
        self.access.require_to_change(rank)
        await save_if_new(transaction, self.access.course, self.stored)


async def find_assignment(
    transaction: Transaction, account: str, request: AssignmentRequest
) -> Found:
    courses = await meant_courses(transaction, account, request.course)
    known = await assignments_in(transaction, courses)
    name, game = request.assignment.strip(), request.game and find_game(request.game).name
    if not game and not _named(known, name) and name.lower() in game_names():
        name, game = "", name.lower()  # a page's address has either
    fitting = [each for each in _named(known, name) if game in ("", each.terms.game)]
    if fitting:
        return _only(fitting, courses)
    if game and not name and (not known or courses[0].course.is_for_everyone):
        return await _new(transaction, only_course(courses), game)
    wanted = f" '{printable(name, 64)}'" if name else ""
    others = f"there is {_listed(known, courses)}" if known else "give --game, or set one first"
    raise ParlourError(
        ErrorCode.UNKNOWN_ASSIGNMENT,
        f"there is no assignment{wanted}{f' of {game}' if game else ''}; {others}",
    )


async def assignment_to_set(
    transaction: Transaction, account: str, request: AssignmentRequest
) -> Found:
    """Return the assignment that new terms are for, which may be a new one.

    A new name goes to the game's unnamed assignment if that has no marks yet, so that hand-ins
    which came before the terms are not stranded.
    """
    courses = await meant_courses(transaction, account, request.course)
    known, game = await assignments_in(transaction, courses), find_game(request.game).name
    of_game = [each for each in known if each.terms.game == game]
    if fitting := _named(known, request.assignment) if request.assignment else of_game:
        return _only(fitting, courses)
    access = only_course(courses)
    unnamed = (each for each in of_game if not each.terms.name and not each.stored.marked_in)
    return next(unnamed, None) or await _new(transaction, access, game)


async def assignments_in(transaction: Transaction, courses: list[Access]) -> list[Found]:
    by_id = {access.course.id: access for access in courses}
    return [Found(by_id[each.course_id], each) for each in await assignments_of(transaction, by_id)]


def _named(known: list[Found], name: str) -> list[Found]:
    return [each for each in known if not name or is_same_name(each.terms.title, name)]


async def _new(transaction: Transaction, access: Access, game: str) -> Found:
    return Found(access, await new_assignment(transaction, access.course, game))


def _only(fitting: list[Found], courses: list[Access]) -> Found:
    if len(fitting) == 1:
        return fitting[0]
    has_namesakes = len({each.terms.title.casefold() for each in fitting}) < len(fitting)
    options = "--course and --assignment" if has_namesakes else "--assignment"
    message = f"that could be {_listed(fitting, courses, ' or ')}; choose with {options}"
    raise ParlourError(ErrorCode.AMBIGUOUS, message)


def _listed(assignments: list[Found], courses: list[Access], between: str = ", ") -> str:
    return between.join(
        f"{each.terms.title} in {each.terms.course}" if len(courses) > 1 else each.terms.title
        for each in assignments
    )
