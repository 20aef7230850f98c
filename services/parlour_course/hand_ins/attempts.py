"""Which attempt in a platform's download counts, where no hall keeps the versions. No I/O."""

from collections.abc import Sequence
from datetime import datetime
from typing import Final, Literal, NamedTuple

from parlour.messages.submissions import Submission
from parlour_course.assignments.text import time_text
from parlour_course.hand_ins.counting import Counted, Deadline, counted_version, timed_by_staff

NOT_FOUND: Final = "no hand-in was found, but it may be among those that were not taken in"


class Attempt(NamedTuple):
    digest: str
    state: Literal["waiting", "accepted", "failed"]
    time: datetime | None
    is_late: bool = False


def counted_attempt(deadline: Deadline, attempts: Sequence[Attempt], now: datetime) -> Counted:
    """The attempts become the versions that a hall would make of them, numbered from 1."""
    versions = []
    for number, (digest, state, time, is_late) in enumerate(attempts, 1):
        version = Submission(
            version=number, submitted=now, digest=digest, size=0, state=state, is_imported=True
        )
        versions.append(timed_by_staff(version, time, is_late=is_late))
    return counted_version(deadline, versions, [], now)


def why_mark_waits(deadline: Deadline, counted: Counted) -> str | None:
    """Return why there can be no mark yet, or None if there can."""
    if counted.untried:
        return f"version {counted.untried} is waiting for its trial"
    if counted.lacks_time:
        return f"version {counted.version} is late, and staff have yet to give its time"
    if counted.version is None and counted.has_time:
        ends = deadline.last_moment or deadline.time
        return f"still has time, until {time_text(deadline.terms, ends)}"
    return None
