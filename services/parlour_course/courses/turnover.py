"""Who joins and who leaves a course when it is given another class list. No I/O.

A list may be the whole class as it is now, one section, a few late students, or by mistake the
class of another term. Only the first two say that anybody has left.
"""

from collections.abc import Mapping
from typing import NamedTuple

from parlour import ErrorCode, ParlourError
from parlour.messages.accounts import Student
from parlour.messages.courses import ClassFound
from parlour_course.courses.students import sections_of


class Turnover(NamedTuple):
    joined: list[str]
    left: list[str]
    unlisted: list[str]
    """The students who stay, although the list does not have them."""


def turnover(before: ClassFound, listed: Mapping[str, Student], is_whole: bool | None) -> Turnover:
    """`is_whole` says whether the list is the whole class, or is None to tell from the list."""
    present = {} if before.course.is_for_everyone else before.students
    joined = [account for account in listed if account not in present]
    missing = [account for account in present if account not in listed]
    if is_whole is not None:
        return Turnover(joined, missing, []) if is_whole else Turnover(joined, [], missing)
    is_mostly_new = len(joined) > max(1, len(listed) / 2, len(present) / 2)
    if is_mostly_new and before.is_past_a_deadline and 2 * len(missing) > len(present):
        raise ParlourError(
            ErrorCode.AMBIGUOUS,
            f"this looks like another class than that of {before.course.name}. For a new term, run "
            "`parlour course add NAME`, and add the list with --course NAME. If it is this class, "
            "give --whole, or --partial to keep the students that it lacks",
        )
    sections = {name for student in listed.values() for name in sections_of(student)}
    covered = {
        account
        for account, student in present.items()
        if not sections or sections.intersection(sections_of(student)) or not student.section
    }
    lacking = [account for account in missing if account in covered]
    left = lacking if 2 * len(lacking) <= len(covered) else []
    return Turnover(joined, left, [account for account in missing if account not in left])
