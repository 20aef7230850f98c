"""The changes that can be made to a student's work. Each is kept in the assignment's history."""

from datetime import UTC, datetime
from typing import Final

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._store.transaction import Transaction
from parlour.messages.submissions import Override
from parlour_course.assignments.text import time_text, timing_text
from parlour_course.courses.access import Rank
from parlour_course.hand_ins.finding import Subject
from parlour_course.hand_ins.work import arrival

MAX_CHOICES: Final = 2000


def require_in_time(subject: Subject, arrived: datetime) -> None:
    deadline, terms = subject.work.deadline, subject.found.terms
    if not subject.sender.is_staff and not deadline.takes(arrived):
        what = "late work was taken until" if terms.late else "the deadline was"
        message = f"{what} {time_text(terms, deadline.last_moment)}"
        raise ParlourError(ErrorCode.PAST_DEADLINE, message)


async def activate(
    transaction: Transaction, subject: Subject, version: int, arrived: datetime
) -> None:
    """Choose the version that counts. If staff choose one that came too late, it is on time."""
    await subject.found.begin_change(transaction, Rank.STUDENT)
    require_in_time(subject, arrived)
    holder, number = place = subject.work.place(version)
    if place.submission.state != "accepted":
        raise ParlourError(ErrorCode.BAD_BOT, f"version {version} has not passed its trial")
    if place.submission.is_withdrawn:
        raise ParlourError(ErrorCode.FORBIDDEN, f"staff have withdrawn version {version}")
    choices = holder.staff_choices if subject.sender.is_staff else holder.choices
    if len(choices) >= MAX_CHOICES:
        message = f"the active version may change {MAX_CHOICES:,} times"
        raise ParlourError(ErrorCode.TOO_LARGE, message)
    # Even the active version is chosen anew, since one that came earlier may yet be accepted.
    choices.append((arrived, number))
    holder.save(transaction)
    await subject.note(transaction, f"chose version {version}")
    is_timed = place.submission.timing == "timed"
    if is_timed and not subject.work.deadline.takes(place.submission.submitted):
        await set_time(transaction, subject, version, None)


async def set_time(
    transaction: Transaction, subject: Subject, version: int, time: datetime | None
) -> None:
    """Say when a version was handed in, or with None that it was on time."""
    await subject.found.begin_change(transaction, Rank.ASSISTANT)
    holder, number = place = subject.work.place(version)
    old = place.submission
    new = replace(old, timing="on-time", received=arrival(old))
    if time:
        require_past(time)
        new = replace(old, timing="timed", submitted=time, received=arrival(old))
    if new != old:
        holder.versions[number - 1] = new
        holder.save(transaction)
        now, before = (timing_text(subject.found.terms, each) for each in (new, old))
        text = f"said that version {version} was handed in {now}, and not {before}"
        await subject.note(transaction, text)


async def withdraw(
    transaction: Transaction, subject: Subject, version: int, *, is_withdrawn: bool
) -> None:
    await subject.found.begin_change(transaction, Rank.ASSISTANT)
    holder, number = place = subject.work.place(version)
    if place.submission.is_withdrawn != is_withdrawn:
        holder.versions[number - 1] = replace(place.submission, is_withdrawn=is_withdrawn)
        holder.save(transaction)
        verb = "withdrew" if is_withdrawn else "brought back"
        await subject.note(transaction, f"{verb} version {version}")


def require_past(time: datetime) -> None:
    if time > datetime.now(UTC):
        message = f"the time of a hand-in cannot be in the future, as {time:%Y-%m-%d %H:%M} is"
        raise ParlourError(ErrorCode.MALFORMED, message)


async def extend(transaction: Transaction, subject: Subject, deadline: datetime | None) -> None:
    await subject.found.begin_change(transaction, Rank.ASSISTANT)
    when = time_text(subject.found.terms, deadline)
    for name, member in subject.work.members.items():
        if member.extension != deadline and _is_meant(subject, name):
            member.extension = deadline
            member.save(transaction)
            text = f"extended the deadline to {when}" if deadline else "took back the extension"
            await subject.note(transaction, text, name)


async def override_mark(
    transaction: Transaction, subject: Subject, override: Override | None
) -> None:
    await subject.found.begin_change(transaction, Rank.ASSISTANT)
    text = "took back the override"
    if override:
        what = "excused them" if override.mark is None else f"set the mark to {override.mark:g}"
        text = f"{what}: {override.reason}"
    for name, member in subject.work.members.items():
        if member.override != override and _is_meant(subject, name):
            member.override = override
            member.save(transaction)
            await subject.note(transaction, text, name)


def _is_meant(subject: Subject, member: str) -> bool:
    return subject.is_whole_team or member == subject.student.account
