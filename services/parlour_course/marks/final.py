"""From the marks that bots have earned to each student's own.

This is where teams, deadlines, late penalties and overrides come in.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from parlour._store.transaction import Transaction
from parlour.messages.arena import HandIn
from parlour.messages.courses import Course
from parlour.messages.marks import Mark, Scheme
from parlour_course.assignments.stored import StoredAssignment
from parlour_course.courses.stored import load_class
from parlour_course.hand_ins.status import why_no_mark_yet
from parlour_course.hand_ins.work import Work
from parlour_course.marks.counted import counted_mark, pending_mark


async def final_marks(
    transaction: Transaction,
    course: Course,
    assignment: StoredAssignment | None,
    earned: Sequence[Mark],
    played: Mapping[str, HandIn],
    scheme: Scheme,
) -> list[Mark]:
    """Return a mark for each present student whose bot, or whose team's, is among `earned`.

    `played` has the hand-in behind each earned mark, by the entrant's name. A mark without one,
    as for a connected bot, can only be overridden.
    """
    students = (await load_class(transaction, course)).students

    def is_marked(account: str) -> bool:
        return account in students or (course.is_for_everyone and account not in course.staff)

    if assignment is None:
        return [mark for mark in earned if is_marked(mark.player)]
    entered = [mark.player for mark in earned]
    works = await Work.load_all(transaction, assignment, entered)
    found: dict[str, Mark] = {}
    teams = {work.team: work for work in works.values() if work.team}
    for mark in earned:
        work = teams.get(mark.name) or works[mark.player]
        own = _as_of_now(mark, played[mark.name], work, scheme) if mark.name in played else mark
        for account in work.members:
            # Two entrants may have become one team since. Only one of their bots counts now.
            if is_marked(account) and (account not in found or own.mark is not None):
                found[account] = _overridden(
                    replace(own, player=account, is_teams=bool(work.team)), work
                )
    return list(found.values())


def _as_of_now(mark: Mark, played: HandIn, work: Work, scheme: Scheme) -> Mark:
    counted = work.counted()
    if why := why_no_mark_yet(work, counted):
        return pending_mark(mark, why)
    if counted.version and work.place(counted.version).submission.digest != played.digest:
        return pending_mark(mark, f"version {counted.version} counts now, and has yet to be played")
    return counted_mark(mark, counted, work.assignment.terms, scheme)


def _overridden(mark: Mark, work: Work) -> Mark:
    override = work.members[mark.player].override
    if override is None:
        return mark
    if override.mark is None:
        mark = replace(mark, participation="excused", reason=f"excused: {override.reason}")
    else:
        instead = "" if mark.mark is None else f", in place of {mark.mark:g}"
        reason = f"set by staff{instead}: {override.reason}"
        mark = replace(mark, participation="overridden", reason=reason)
    return replace(mark, mark=override.mark, is_borderline=False, interval=None)
