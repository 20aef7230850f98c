"""Takes a person, or a whole course, out of the courses' data."""

import msgspec
from msgspec.structs import replace

from parlour._protocol.internal_messages import Wake
from parlour._protocol.names import OPERATOR
from parlour._protocol.routes import to_service
from parlour._store.store import Store
from parlour._store.stored_erasures import note_erasure
from parlour._store.stored_files import load_file, put_file
from parlour._store.stored_games import owed_key
from parlour._store.stored_jobs import all_jobs, drop_job, queue_job
from parlour._store.transaction import Transaction
from parlour.messages.accounts import Student
from parlour.messages.arena import ARENA
from parlour.messages.courses import Course
from parlour.messages.submissions import HistoryEntry
from parlour_course.assignments.history import history_key
from parlour_course.assignments.published_marks import PUBLISHED, marks_key, save_marks
from parlour_course.assignments.stored import ASSIGNMENTS, all_assignments, assignments_of
from parlour_course.assignments.teams import load_teams, regrouped, save_teams, teams_key
from parlour_course.courses.stored import (
    COURSES,
    load_class,
    members_key,
    save_course,
    stored_courses,
)
from parlour_course.hand_ins.logs import delete_logs
from parlour_course.hand_ins.stored import StoredHandIns, hand_ins_key, uploads_key
from parlour_course.hand_ins.taking import trial_job
from parlour_course.hand_ins.trial_queue import COSTS
from parlour_course.hand_ins.work import Place, Work

ERASED_COURSES = owed_key("erased-courses")
"""A hash of the ids of erased courses, until the arena has deleted their tournaments."""


async def has_hand_ins(store: Store, owner: str) -> bool:
    reading = store.redis.pipeline()
    for assignment_id in await store.redis.hkeys(ASSIGNMENTS):
        reading.hexists(hand_ins_key(assignment_id.decode()), owner)
    return any(await reading.execute())


async def erase_person(transaction: Transaction, name: str, alias: str) -> None:
    """Their team keeps its versions. Where they changed others' work, `alias` stands for them."""
    for course in await stored_courses(transaction):
        transaction.delete(members_key(course.id), name)
        if name in course.staff:
            staff = {account: role for account, role in course.staff.items() if account != name}
            await save_course(transaction, replace(course, staff=staff))
    for job in await all_jobs(transaction.store):
        if name in job.versions and (job.spec is None or job.is_ladder):
            drop_job(transaction, job.id)
    for assignment in await all_assignments(transaction):
        work = await Work.load(transaction, assignment, name)
        if teammates := [account for account in work.members if account != name]:
            await _hand_over(transaction, work, name, teammates[0], alias)
            before = await load_teams(transaction, assignment.id)
            save_teams(
                transaction, assignment.id, before, regrouped(before, {work.team: teammates})
            )
        (await StoredHandIns.load(transaction, assignment.id, name)).delete(transaction)
        transaction.delete(teams_key(assignment.id), name)
        transaction.delete(history_key(assignment.id), name)
        await _rename_author(transaction, assignment.id, name, alias)
    for tournament_id in await transaction.store.fields(PUBLISHED):
        transaction.delete(marks_key(tournament_id), name)
    await delete_logs(transaction, name)
    transaction.delete(COSTS, name)
    # The operator's uploads do not say whose they are. One that is under way is sent again.
    transaction.run("DEL", uploads_key(name), uploads_key(OPERATOR))


async def _hand_over(
    transaction: Transaction, work: Work, name: str, teammate: str, alias: str
) -> None:
    """Move a member's versions to a teammate. The team's versions keep their numbers."""
    leaver, old = work.members[name], work.members[teammate]
    heir = replace(old, versions=[], choices=[], staff_choices=[], skills={}, ratings=[])
    heir.extension = work.deadline.extension
    places = [place for place in work.places if place.holder in (leaver, old)]
    files = [[await load_file(transaction.store, file) for file in _files(each)] for each in places]
    old.delete(transaction)
    for job in await all_jobs(transaction.store):
        if job.is_trial and job.assignment_id == old.assignment_id and teammate in job.versions:
            drop_job(transaction, job.id)
    for number, (place, contents) in enumerate(zip(places, files, strict=True), 1):
        holder, own = place
        by = (
            alias if place.submission.by in ("", name) and holder is leaver else place.submission.by
        )
        heir.versions.append(replace(place.submission, version=number, by=by))
        heir.choices += [(time, number) for time, chosen in holder.choices if chosen == own]
        heir.staff_choices += [(time, number) for time, each in holder.staff_choices if each == own]
        for file, data in zip(_files(Place(heir, number)), contents, strict=True):
            put_file(transaction, file, data or b"")
        if place.submission.state == "waiting" or place.submission.is_halls_fault:
            queue_job(transaction, trial_job(heir, number))
    heir.save(transaction)


def _files(place: Place) -> list[str]:
    return [*place.holder.parts(place.number), place.holder.trial_log(place.number)]


async def _rename_author(
    transaction: Transaction, assignment_id: str, name: str, alias: str
) -> None:
    def renamed(by: str) -> str:
        return alias if by == name else by

    quoted, key = msgspec.json.encode(name), history_key(assignment_id)
    for student, stored in (await transaction.store.fields(key)).items():
        if quoted in stored and (
            entries := await transaction.get(key, student, list[HistoryEntry])
        ):
            transaction.put(key, student, [replace(each, by=renamed(each.by)) for each in entries])
    for owner, stored in (await transaction.store.fields(hand_ins_key(assignment_id))).items():
        if quoted in stored and owner != name:
            own = await StoredHandIns.load(transaction, assignment_id, owner)
            own.versions = [replace(each, by=renamed(each.by)) for each in own.versions]
            own.save(transaction)


async def erase_course(transaction: Transaction, course: Course) -> None:
    """The accounts of its students are left to the caller."""
    students, left, _ = await load_class(transaction, course)
    assignment_ids = [each.id for each in await assignments_of(transaction, [course.id])]
    owners = {*students, *left}
    for assignment_id in assignment_ids:
        for stored in (await StoredHandIns.load_all(transaction.store, assignment_id)).values():
            stored.delete(transaction)
            owners.add(stored.owner)
        transaction.delete(ASSIGNMENTS, assignment_id)
        transaction.run("DEL", teams_key(assignment_id), history_key(assignment_id))
    for owner in owners:
        await delete_logs(transaction, owner, assignment_ids)
    for job in await all_jobs(transaction.store):
        if job.assignment_id in assignment_ids and (job.spec is None or job.is_ladder):
            drop_job(transaction, job.id)
    for tournament_id, course_id in (await transaction.store.decoded(PUBLISHED, str)).items():
        if course_id == course.id:
            save_marks(transaction, tournament_id, course_id, [])
    transaction.delete(COURSES, course.id)
    transaction.run("DEL", members_key(course.id))
    transaction.put(ERASED_COURSES, course.id, True)
    transaction.post(to_service(ARENA), Wake())
    note_erasure(transaction)


async def in_no_other_course(transaction: Transaction, course: Course) -> dict[str, Student]:
    """Return the students whose accounts go when this course is erased."""
    students, left, _ = await load_class(transaction, course)
    elsewhere: set[str] = set()
    for other in await stored_courses(transaction):
        if other.id != course.id:
            elsewhere |= {*other.staff, *await transaction.store.fields(members_key(other.id))}
    everyone = {} if course.is_for_everyone else students | left
    return {account: student for account, student in everyone.items() if account not in elsewhere}
