"""Which version of a student's bot counts, and with what penalty. No I/O.

Marks, appeals, the pages, the ladder and the gradebook all ask `counted_version`, so they agree.

The rule is that the last choice wins. Handing in a version chooses it, and so does activating it.
A choice that came after the last moment is passed over, unless staff made it. So is
every choice of a version that staff have withdrawn.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from math import ceil, inf
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour.messages.submissions import Assignment, Submission

_PERIODS: Final = {"day": timedelta(days=1), "hour": timedelta(hours=1)}


class Choice(NamedTuple):
    time: datetime
    version: int
    is_by_staff: bool = False


class Counted(NamedTuple):
    version: int | None
    penalty: float = 0
    is_late: bool = False
    lacks_time: bool = False
    """True if the penalty is unknown, since the version is late and nobody has said by how much."""
    untried: int | None = None
    """A version that will count instead, if it passes the trial that it has yet to get."""
    has_failed: bool = False
    """True if versions came in time, and every one failed its trial."""
    has_time: bool = False
    """True if the student's deadline, or the last moment for late work, is still to come."""


class Deadline(NamedTuple):
    """The deadline of one student or team."""

    terms: Assignment
    extension: datetime | None = None

    @property
    def time(self) -> datetime | None:
        """An extension never shortens, so it means nothing where the class has no deadline."""
        due = self.terms.deadline
        return due and max(due, self.extension or due)

    @property
    def last_moment(self) -> datetime | None:
        """The time after which nothing is taken, or None if there is no such time."""
        due, late = self.time, self.terms.late
        if due is None or late is None:
            return due
        return late.until and max(late.until, due)

    def is_late(self, moment: datetime) -> bool:
        return self.time is not None and moment > self.time

    def takes(self, moment: datetime) -> bool:
        return self.last_moment is None or moment <= self.last_moment

    def penalty(self, moment: datetime) -> float:
        due, late = self.time, self.terms.late
        if due is None or late is None or moment <= due:
            return 0
        periods = ceil((moment - due) / _PERIODS[late.per])
        most = inf if late.most is None else late.most
        return round(min(periods * late.penalty, most, 100 if late.is_percent else inf), 6)


def timed_by_staff(version: Submission, time: datetime | None, *, is_late: bool) -> Submission:
    """What staff hand in for a student is on time, unless they say otherwise."""
    if time:
        return replace(version, submitted=time, received=version.submitted)
    return replace(version, timing="late" if is_late else "on-time")


def counted_version(
    deadline: Deadline, versions: Sequence[Submission], choices: Iterable[Choice], now: datetime
) -> Counted:
    in_time = {
        each.version: each
        for each in versions
        if not each.is_withdrawn and (each.timing != "timed" or deadline.takes(each.submitted))
    }
    ranked = [(*_handed_in(each), each.digest, number) for number, each in in_time.items()]
    ranked += [
        (True, choice.time, in_time[choice.version].digest, choice.version)
        for choice in choices
        if choice.version in in_time and (choice.is_by_staff or deadline.takes(choice.time))
    ]
    chosen = (in_time[number] for *_, number in sorted(ranked, reverse=True))
    hopeful = [each for each in chosen if each.state != "failed" or each.is_halls_fault]
    untried = hopeful[0].version if hopeful and hopeful[0].state != "accepted" else None
    ends = deadline.last_moment or deadline.time
    has_time = ends is not None and now <= ends
    version = next((each for each in hopeful if each.state == "accepted"), None)
    if version is None:
        has_failed = bool(in_time) and not hopeful
        return Counted(None, untried=untried, has_failed=has_failed, has_time=has_time)
    # A version that is late by an unknown amount has the time at which it reached the hall.
    is_late = version.timing != "on-time" and deadline.is_late(version.submitted)
    penalty = deadline.penalty(version.submitted) if is_late else 0
    lacks_time = version.timing == "late" and penalty > 0
    return Counted(
        version.version, 0 if lacks_time else penalty, is_late, lacks_time, untried, False, has_time
    )


def _handed_in(version: Submission) -> tuple[bool, datetime]:
    """Return a key that puts versions in the order in which they were handed in.

    An import with no time comes before all others, so it never replaces work that was handed in on
    the hall. A platform's clock may be ahead, but no version is later than its arrival.
    """
    has_time = version.timing != "on-time" or not version.is_imported or bool(version.received)
    return has_time, min(version.submitted, version.received or version.submitted)
