"""Answers the requests about a student's work, and about the whole class's."""

from datetime import UTC, datetime

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import is_player
from parlour._store.stored_files import load_file
from parlour._store.transaction import Transaction
from parlour.messages import Reply, submissions
from parlour.messages.submissions import HandIns, HistoryEntry, Submission
from parlour_course.assignments.finding import Found, assignments_in
from parlour_course.assignments.history import load_history
from parlour_course.assignments.published_marks import published_marks
from parlour_course.assignments.text import timing_text
from parlour_course.courses.access import Rank, meant_courses, own_courses
from parlour_course.courses.stored import load_class
from parlour_course.hand_ins import changes
from parlour_course.hand_ins.finding import Subject, subject_in
from parlour_course.hand_ins.status import hand_ins_of
from parlour_course.hand_ins.work import Work, arrival
from parlour_course.marks.scheme import greatest_mark
from parlour_course.marks.stored import markings_of


async def answer_about_student(
    transaction: Transaction, subject: Subject, request: submissions.StudentRequest
) -> Reply:
    match request:
        case submissions.DownloadPart():
            holder, number = subject.work.place(request.version)
            names = holder.parts(number)[request.number :]
            data = await load_file(transaction.store, names[0]) if names else None
            return submissions.PartFound(data=data or b"")
        case submissions.ExtendDeadline():
            await changes.extend(transaction, subject, request.deadline)
        case submissions.SetHandInTime():
            await changes.set_time(transaction, subject, request.version, request.time)
        case submissions.OverrideMark():
            if request.override and request.override.mark is not None and not request.is_bonus:
                await _require_within_scheme(transaction, subject, request.override.mark)
            await changes.override_mark(transaction, subject, request.override)
        case submissions.WithdrawVersion():
            await changes.withdraw(
                transaction, subject, request.version, is_withdrawn=request.is_withdrawn
            )
    return await subject.reply(transaction)


async def _require_within_scheme(transaction: Transaction, subject: Subject, mark: float) -> None:
    subject.sender.require(Rank.ASSISTANT)
    markings = await markings_of(transaction.store, subject.found.stored.id)
    most = max((greatest_mark(marking.scheme) for marking in markings), default=mark)
    if mark > most:
        raise ParlourError(
            ErrorCode.MALFORMED,
            f"the greatest mark of {subject.found.terms.title} is {most:g}; to give {mark:g} all "
            "the same, use `parlour submissions override` with --bonus",
        )


async def list_class(transaction: Transaction, found: Found) -> submissions.HandInsListed:
    found.access.require(Rank.ASSISTANT)
    students, left, nicknames = await load_class(transaction, found.access.course)
    works = await Work.load_all(transaction, found.stored, [*students, *left])
    marks, listed = await published_marks(transaction, found.stored.marked_in), []
    for account, work in works.items():
        has_left = account not in students and account not in found.access.course.staff
        mark, nickname = marks.get(account), nicknames.get(account, "")
        whole = hand_ins_of(work, account, mark, nickname, has_left=has_left, for_staff=True)
        wanted = whole.active, len(whole.versions)  # the active version, and the latest
        shown = [entry for entry in whole.versions if entry.version in wanted]
        ratings = [point for point in whole.ratings if point.version == whole.active]
        listed.append(replace(whole, versions=shown, ratings=ratings[-1:]))
    listed.sort(key=lambda entry: entry.owner.casefold())
    return submissions.HandInsListed(hand_ins=listed, assignment=found.terms, students=students)


async def list_assignments(
    transaction: Transaction, sender: str, course: str
) -> submissions.AssignmentsListed:
    courses = await (
        meant_courses(transaction, sender, course) if course else own_courses(transaction, sender)
    )
    never, listed = datetime.max.replace(tzinfo=UTC), []
    known = await assignments_in(transaction, courses)
    known.sort(key=lambda each: (each.access.course.is_archived, each.terms.deadline or never))
    for found in known:
        own = HandIns(owner=sender, game=found.terms.game, deadline=found.terms.deadline)
        if is_player(sender):
            own = (await (await subject_in(transaction, found, None)).reply(transaction)).hand_ins
        listed.append((found.terms, replace(own, versions=own.versions[-1:], ratings=[])))
    return submissions.AssignmentsListed(assignments=listed)


async def find_history(
    transaction: Transaction, found: Found, owner: str | None
) -> submissions.HistoryFound:
    found.access.require(Rank.ASSISTANT)
    entries = await load_history(transaction, found.stored.id)
    for account, work in (await Work.load_all(transaction, found.stored, [])).items():
        entries += (
            _handing_in(found, account, replace(place.submission, version=number))
            for number, place in enumerate(work.places, 1)
            if place.holder.owner == account
        )
    if owner is not None:
        members = (await subject_in(transaction, found, owner)).work.members
        entries = [entry for entry in entries if not entry.student or entry.student in members]
    return submissions.HistoryFound(entries=sorted(entries, key=lambda entry: entry.time))


def _handing_in(found: Found, account: str, version: Submission) -> HistoryEntry:
    text = f"{'imported' if version.is_imported else 'handed in'} version {version.version}"
    if version.timing != "timed" or version.received:
        text += f", which now counts as handed in {timing_text(found.terms, version)}"
    return HistoryEntry(time=arrival(version), by=version.by or account, student=account, text=text)
