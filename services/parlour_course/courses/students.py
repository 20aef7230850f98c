"""Finding the student whom staff mean, and the students of a section. No I/O."""

import re
from collections.abc import Mapping

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour_course.class_lists.enrolment import Students


def find_student(students: Students, typed: str) -> str:
    """Return the account of the one student who has this login, name, id or address."""
    found = students.find(typed)
    if len(found) > 1:
        message = f"'{printable(typed, 70)}' may be {' or '.join(found[:5])}; give the login or id"
        raise ParlourError(ErrorCode.AMBIGUOUS, message)
    if not found:
        message = f"the course has no student '{printable(typed, 70)}'"
        raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, message)
    return found[0]


def sections_of(student: Student) -> list[str]:
    """A platform lists a student's several sections in one cell."""
    return [name for part in re.split(r",|;| and ", student.section) if (name := part.strip())]


def in_section(students: Mapping[str, Student], section: str) -> list[str]:
    """Return the accounts in a section. An unknown section is refused with the known ones."""
    wanted = section.strip().casefold()
    found = [
        account
        for account, student in students.items()
        if wanted in map(str.casefold, (student.section, *sections_of(student)))
    ]
    if not found:
        known = sorted({name for student in students.values() for name in sections_of(student)})
        hint = f"the sections are {', '.join(known)}" if known else "the class has no sections"
        message = f"there is no section '{printable(section.strip(), 60)}'; {hint}"
        raise ParlourError(ErrorCode.UNKNOWN_ACCOUNT, message)
    return found
