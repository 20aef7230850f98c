"""How a student stands with an assignment, as the student and the staff are shown it."""

from datetime import UTC, datetime

from parlour.messages.marks import Mark
from parlour.messages.submissions import HandIns, Status
from parlour_course.assignments.text import penalty_text
from parlour_course.hand_ins.attempts import NOT_FOUND, why_mark_waits
from parlour_course.hand_ins.counting import Counted
from parlour_course.hand_ins.stored import trial_prefix
from parlour_course.hand_ins.work import Work


def hand_ins_of(
    work: Work,
    account: str,
    published: Mark | None,
    nickname: str,
    *,
    has_left: bool,
    for_staff: bool,
) -> HandIns:
    """A student sees an override only once the marks are published with it."""
    counted, now = work.counted(), datetime.now(UTC)
    status, notes = _progress(work, counted)
    mark = published.mark if published else None
    override = work.members[account].override if for_staff else None
    if override:
        status, mark = "excused" if override.mark is None else "marked", override.mark
        notes.append(f"set by staff: {override.reason}")
    elif published and published.participation != "pending":
        status = "excused" if mark is None else "marked"
        if published.version != counted.version and published.participation != "overridden":
            notes.append("another version counts than the one that was marked")
    return HandIns(
        owner=account,
        game=work.assignment.terms.game,
        versions=work.versions,
        active=counted.version,
        deadline=work.deadline.time,
        ratings=work.ratings,
        status="left" if has_left else status,
        note="; ".join(notes),
        penalty=counted.penalty,
        penalty_now=work.deadline.penalty(now) if work.deadline.takes(now) else None,
        mark=None if has_left else mark,
        marked_in=work.assignment.marked_in if published else None,
        team=work.team,
        teammates=[name for name in work.members if name != account],
        nickname=nickname,
        trial_log=trial_prefix(work.assignment.id),
    )


def why_no_mark_yet(work: Work, counted: Counted) -> str | None:
    """Return why a student can have no mark yet, or None if they can."""
    if counted.untried and work.place(counted.untried).submission.is_halls_fault:
        return f"the hall has not been able to try version {counted.untried}"
    may_be_left_out = work.assignment.incomplete_imports and not work.places
    return why_mark_waits(work.deadline, counted) or (NOT_FOUND if may_be_left_out else None)


def _progress(work: Work, counted: Counted) -> tuple[Status, list[str]]:
    notes = [why] if (why := why_no_mark_yet(work, counted)) else []
    if counted.untried:
        return "waiting", notes
    if counted.penalty:
        notes.append(f"being late costs {penalty_text(work.assignment.terms, counted.penalty)}")
    if counted.version:
        return "late" if counted.is_late else "accepted", notes
    if counted.has_failed:
        return "failed", notes
    if any(not place.submission.is_withdrawn for place in work.places):
        notes.append("what was handed in came too late")
    elif work.places:
        notes.append("staff have withdrawn what was handed in")
    return "not yet" if counted.has_time or work.deadline.time is None else "missing", notes
