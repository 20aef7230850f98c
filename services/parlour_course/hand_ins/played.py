"""A tournament's ties to a course: whose it is, who may run it, and which hand-ins play."""

from datetime import UTC, datetime
from typing import NamedTuple

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import OPERATOR, is_player
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour._text import printable
from parlour.messages.arena import HandIn, OpenTournament
from parlour.messages.submissions import AssignmentRequest
from parlour_course.assignments.finding import find_assignment
from parlour_course.assignments.stored import StoredAssignment
from parlour_course.assignments.teams import load_teams
from parlour_course.courses.access import (
    Access,
    Rank,
    access_to,
    meant_courses,
    only_course,
    own_courses,
)
from parlour_course.courses.stored import load_course, members_key
from parlour_course.hand_ins.changes import activate
from parlour_course.hand_ins.finding import Subject
from parlour_course.hand_ins.work import Place, Work


class Belonging(NamedTuple):
    """Each id is empty if the tournament has no such thing."""

    course_id: str = ""
    assignment_id: str = ""
    teams: tuple[str, ...] = ()
    """The names of the entrants that are teams."""


async def belonging_of(transaction: Transaction, sender: str, order: OpenTournament) -> Belonging:
    """A tournament is a course's if it plays hand-ins, or if one of its students is entered."""
    accounts = [each.player for each in order.terms.entrants if is_player(each.player)]
    if order.submitted:
        which = AssignmentRequest(
            game=order.terms.game, assignment=order.assignment, course=order.course
        )
        found = await find_assignment(transaction, sender, which)
        await found.begin_change(transaction, Rank.TEACHER)
        await _require_own_class(transaction, found.access, accounts)
        teams = {team.name for team in (await load_teams(transaction, found.stored.id)).values()}
        return Belonging(found.access.course.id, found.stored.id, (*teams & {*order.submitted},))
    if sender != OPERATOR and not any(
        each.is_staff for each in await own_courses(transaction, sender)
    ):
        raise ParlourError(ErrorCode.FORBIDDEN, "only an operator or a teacher runs tournaments")
    courses = await meant_courses(transaction, sender, order.course)
    if sender == OPERATOR and not order.course:
        courses = [each for each in courses if await _has_any(transaction, each, accounts)]
        if not courses:
            return Belonging()
    access = only_course(courses)
    access.require_to_change(Rank.TEACHER)
    await _require_own_class(transaction, access, accounts)
    return Belonging(access.course.id if await load_course(transaction, access.course.id) else "")


async def _has_any(transaction: Transaction, access: Access, accounts: list[str]) -> bool:
    key = members_key(access.course.id)
    return bool(accounts) and any(await transaction.store.redis.hmget(key, accounts))


async def _require_own_class(transaction: Transaction, access: Access, accounts: list[str]) -> None:
    if access.rank == Rank.OPERATOR:
        return
    await transaction.prefetch((members_key(access.course.id), name) for name in accounts)
    for name in accounts:
        if (await access_to(transaction, name, access.course)).rank == Rank.OUTSIDER:
            message = f"entrants: '{printable(name)}' is not in the course {access.course.name}"
            raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, message)


async def require_teacher(transaction: Transaction, sender: str, course_id: str) -> Access | None:
    """Refuse unless the sender may change a tournament of this course, or of none."""
    course = await load_course(transaction, course_id) if course_id else None
    if course is None and sender != OPERATOR:
        raise ParlourError(ErrorCode.FORBIDDEN, "only an operator runs that tournament")
    if course is None:
        return None
    access = await access_to(transaction, sender, course)
    access.require_to_change(Rank.TEACHER)
    return access


def hand_in_of(work: Work) -> HandIn:
    """Return the version that counts now, as a tournament keeps it."""
    counted = work.counted()
    if counted.version is None:
        return HandIn(has_failed=counted.has_failed)
    return HandIn(counted.version, digest=work.place(counted.version).submission.digest)


def awaits_trial(work: Work) -> bool:
    """A trial that the hall has failed is not waited for, since it might never succeed."""
    untried = work.counted().untried
    return untried is not None and work.place(untried).submission.state == "waiting"


async def appealed(
    transaction: Transaction, subject: Subject, version: int | None, kept: int | None = None
) -> HandIn:
    """Return the version that an appeal plays. One that the teacher names counts from now on."""
    work = subject.work
    if version is None and kept:
        return HandIn(kept, digest=work.place(kept).submission.digest)
    if version is not None and version != work.counted().version:
        await activate(transaction, subject, version, datetime.now(UTC))
    if (hand_in := hand_in_of(work)).version is None:
        accepted = [str(each.version) for each in work.versions if each.state == "accepted"]
        raise ParlourError(
            ErrorCode.UNKNOWN_SUBMISSION,
            f"no version of {subject.student.account}'s counts; --version can name "
            f"{', '.join(accepted) or 'none yet'}",
        )
    return hand_in


async def place_to_play(
    transaction: Transaction, assignment: StoredAssignment, job: RunnerJob, account: str
) -> Place | None:
    """Return where the version is kept that a job plays for an account, unless it is erased."""
    places = (await Work.load(transaction, assignment, account)).places
    if job.block is None:
        own = [place for place in places if place.holder.owner == account or not job.is_trial]
        return next(iter(own[job.versions[account] - 1 :]), None)
    if all(place.submission.digest != job.block.bot for place in places):  # its team has changed
        everyone = await Work.load_all(transaction, assignment, [])
        places = [place for work in everyone.values() for place in work.places]
    return next((place for place in places if place.submission.digest == job.block.bot), None)
