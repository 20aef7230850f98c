"""What a hand-in from a platform's download would change. No I/O."""

from datetime import UTC, datetime

from parlour._bots.files import digest
from parlour.messages.submissions import Assignment, HandIns, Submission
from parlour_course.assignments.text import penalty_text, time_text
from parlour_course.hand_ins.counting import Deadline, counted_version, timed_by_staff
from parlour_course.platforms.downloads import Imported


def versions_like(own: HandIns, imported: Imported) -> list[Submission]:
    """Return the versions that have the same files, unless they are withdrawn."""
    wanted = digest(imported.files.items())
    return [each for each in own.versions if each.digest == wanted and not each.is_withdrawn]


def is_unchanged(own: HandIns, imported: Imported) -> bool:
    """Return whether the hall has this hand-in already."""
    same = versions_like(own, imported)
    if imported.time:
        return any(each.submitted == imported.time for each in same)
    latest = [each.version for each in own.versions if each.is_imported and not each.is_withdrawn][
        -1:
    ]
    return any(each.version in (own.active, *latest) for each in same)


def forecast(terms: Assignment, own: HandIns, imported: Imported) -> str:
    """Say what time a hand-in gets, and whether it will count if it passes its trial."""
    now, deadline = datetime.now(UTC), Deadline(terms, own.deadline)
    new = Submission(
        version=len(own.versions) + 1,
        submitted=now,
        digest="",
        size=0,
        state="accepted",
        is_imported=True,
    )
    new = timed_by_staff(new, imported.time, is_late=imported.is_late)
    active = [each for each in own.versions if each.version == own.active]
    counted = counted_version(deadline, [*active, new], [], now)
    when = {
        "timed": f"handed in {time_text(terms, imported.time)}",
        "late": "flagged late, with no time",
        "on-time": "no time, so on time",
    }[new.timing]
    if (
        counted.version != new.version
        and new.timing == "timed"
        and not deadline.takes(new.submitted)
    ):
        return f"{when}; too late to count"
    if counted.version != new.version:
        return f"{when}; version {own.active}, which the hall has, still counts"
    notes = [when, *(f"replaces version {each.version}" for each in active)]
    if counted.lacks_time:
        notes.append("it has no mark until `parlour submissions time` gives the time")
    elif imported.is_late and not counted.is_late:
        due = time_text(terms, deadline.time) or "not set"
        notes.append(f"it is not late on the hall, where the deadline is {due}")
    elif counted.penalty:
        notes.append(f"late, which costs {penalty_text(terms, counted.penalty)}")
    return "; ".join(notes)
