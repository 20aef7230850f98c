"""Answers the requests that change an assignment itself, such as its terms and its teams."""

from collections import Counter
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._bots.sandbox.limits import Limits
from parlour._parsing.moments import zone_name
from parlour._store.transaction import Transaction
from parlour.messages.submissions import (
    Assignment,
    AssignmentFound,
    AssignmentRequest,
    ReportImport,
    SetTeams,
)
from parlour_course.assignments.finding import Found, assignment_to_set
from parlour_course.assignments.history import history_key, note_change
from parlour_course.assignments.stored import (
    ASSIGNMENTS,
    all_assignments,
    load_assignment,
    save_assignment,
)
from parlour_course.assignments.teams import load_teams, regrouped, save_teams, teams_key
from parlour_course.assignments.text import terms_lines
from parlour_course.class_lists.enrolment import Students
from parlour_course.courses.access import Rank, checked_name
from parlour_course.courses.stored import load_class
from parlour_course.courses.students import find_student
from parlour_course.hand_ins.stored import StoredHandIns, hand_ins_key
from parlour_course.marks.stored import markings_of

MAX_ASSIGNMENTS: Final = 1000
MAX_INCOMPLETE_IMPORTS: Final = 100


async def set_assignment(
    transaction: Transaction, sender: str, wanted: Assignment
) -> AssignmentFound:
    which = AssignmentRequest(game=wanted.game, assignment=wanted.name, course=wanted.course)
    found = await assignment_to_set(transaction, sender, which)
    old, is_new = found.stored, await load_assignment(transaction, found.stored.id) is None
    await found.begin_change(transaction, Rank.TEACHER)
    if is_new and len(await all_assignments(transaction)) >= MAX_ASSIGNMENTS:
        message = f"a hall has at most {MAX_ASSIGNMENTS:,} assignments; erase an old course"
        raise ParlourError(ErrorCode.TOO_MANY, message)
    terms = _checked(replace(wanted, name=wanted.name or old.terms.name, course=""))
    if terms.game != old.terms.game and await transaction.store.redis.exists(hand_ins_key(old.id)):
        raise ParlourError(
            ErrorCode.CHANGED,
            f"{terms.title} is an assignment of {old.terms.game}, and has hand-ins; give the new "
            "assignment another name",
        )
    save_assignment(transaction, stored := replace(old, terms=terms))
    before = [] if is_new else terms_lines(old.terms)
    if changes := [line for line in terms_lines(terms) if line not in before]:
        await note_change(transaction, old.id, sender, "", f"set the terms. {'. '.join(changes)}")
    return AssignmentFound(assignment=stored.public(found.access.course), is_new=is_new)


async def remove_assignment(transaction: Transaction, found: Found) -> None:
    found.access.require_to_change(Rank.TEACHER)
    stored, store = found.stored, transaction.store
    students = (await load_class(transaction, found.access.course)).students
    # Reading each student's field stops the commit if one of them hands in meanwhile.
    await transaction.prefetch((hand_ins_key(stored.id), account) for account in students)
    everyone = await transaction.decoded(hand_ins_key(stored.id), StoredHandIns)
    has_work = any(own.versions or own.override for own in everyone.values())
    if has_work or stored.marked_in or await markings_of(store, stored.id):
        message = f"{found.terms.title} has hand-ins or marks, so it cannot be removed"
        raise ParlourError(ErrorCode.CHANGED, message)
    transaction.delete(ASSIGNMENTS, stored.id)
    transaction.run("DEL", hand_ins_key(stored.id), teams_key(stored.id), history_key(stored.id))


async def report_import(transaction: Transaction, found: Found, report: ReportImport) -> None:
    await found.begin_change(transaction, Rank.ASSISTANT)
    before, name = found.stored.incomplete_imports, report.download
    after = before - {name} if report.is_complete else before | {name}
    if len(after) > MAX_INCOMPLETE_IMPORTS:
        message = f"{MAX_INCOMPLETE_IMPORTS} downloads have work that was not taken in; mend those"
        raise ParlourError(ErrorCode.TOO_MANY, message)
    if after != before:
        save_assignment(transaction, replace(found.stored, incomplete_imports=after))
        state = "no longer has" if report.is_complete else "has"
        text = f"the download '{name}' {state} work that was not taken in"
        await note_change(transaction, found.stored.id, found.access.account, "", text)


def _checked(terms: Assignment) -> Assignment:
    game = find_game(terms.game)
    game.start(game.read_players(terms.players), game.read_options(terms.options))
    try:
        if unknown := terms.limits.keys() - Limits.__annotations__.keys():
            raise msgspec.ValidationError(f"there is no limit {min(unknown)!r}")
        msgspec.convert(terms.limits, Limits).require_packages()
    except msgspec.ValidationError as error:
        raise ParlourError(ErrorCode.MALFORMED, f"limits: {error}") from None
    name = terms.name and checked_name(terms.name)
    return replace(terms, game=game.name, name=name, timezone=zone_name(terms.timezone))


async def set_teams(transaction: Transaction, found: Found, order: SetTeams) -> None:
    await found.begin_change(transaction, Rank.TEACHER)
    class_list = await load_class(transaction, found.access.course)
    students = Students(class_list.students | class_list.left)
    teams = {
        checked_name(name): [find_student(students, typed) for typed in members]
        for name, members in order.teams.items()
    }
    named = [account for members in teams.values() for account in members]
    for names in (named, [" ".join(name.split()).casefold() for name in order.teams]):
        for name, count in Counter(names).items():
            if count > 1:
                raise ParlourError(ErrorCode.MALFORMED, f"the teams have '{name}' twice")
    assignment_id = found.stored.id
    before = await load_teams(transaction, assignment_id)
    after = regrouped({} if order.replaces_all else before, teams)
    save_teams(transaction, assignment_id, before, after)
    await transaction.prefetch((history_key(assignment_id), account) for account in before | after)
    for account in before | after:
        old, new = (each[account].name if account in each else None for each in (before, after))
        if old != new:
            text = f"put them in the team {new}" if new else f"took them out of the team {old}"
            await note_change(transaction, assignment_id, found.access.account, account, text)
