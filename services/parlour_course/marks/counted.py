"""From the mark that a bot has earned to the mark of the version that counts. No I/O."""

from msgspec.structs import replace

from parlour.messages.marks import Mark, Scheme
from parlour.messages.submissions import Assignment
from parlour_course.assignments.text import penalty_text
from parlour_course.hand_ins.counting import Counted
from parlour_course.marks.grading import unplayed_mark
from parlour_course.marks.scheme import deducted


def counted_mark(earned: Mark, counted: Counted, terms: Assignment, scheme: Scheme) -> Mark:
    """Take off the late penalty. If no version counts, give the scheme's mark for that."""
    if counted.version is None:
        return unplayed_mark(earned, "failed" if counted.has_failed else "missing", scheme)
    mark = replace(earned, version=counted.version)
    if not counted.penalty or mark.mark is None or terms.late is None:
        return mark
    amount = abs(mark.mark) * counted.penalty / 100 if terms.late.is_percent else counted.penalty
    reason = f"late, which costs {penalty_text(terms, counted.penalty)}, from {mark.mark:g}"
    return replace(
        mark, mark=deducted(mark.mark, amount, scheme), reason=f"{mark.reason}; {reason}"
    )


def pending_mark(mark: Mark, reason: str) -> Mark:
    return replace(
        mark, mark=None, participation="pending", reason=reason, is_borderline=False, interval=None
    )
