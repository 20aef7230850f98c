"""The rows of a class list that are no student's: totals, settings and test students."""

import math
import re
from collections.abc import Sequence
from typing import Final

from parlour.messages.accounts import Student
from parlour_course.class_lists.columns import Columns, Platform
from parlour_course.class_lists.identity import every_id
from parlour_course.class_lists.sheet import Row, number_in, plain

MAX_SUMMARIES: Final = 5
"""How many rows at the foot of a list are compared with the numbers above them."""

_LABEL: Final = re.compile(
    r"pointspossibles?|manualposting.*|muted|(class|overall)?average|median"
    r"|(grand|sub|sous)?total(e|s|general|students|etudiants)?\d*|(gesamt|summe|insgesamt)\d*"
    r"|moyenne(generale|delaclasse)?|effectif(total)?\d*|\d+(students|etudiants)"
)
"""For lists, such as one of names alone, whose structure does not give these rows away."""
_TEST_NAME: Final = re.compile(r"(test|student|etudiant){2}|(zz)?demo(zz)?student|zzstudentzzdemo")
_CANVAS_TEST_LOGIN: Final = re.compile(r"[0-9a-f]{40}")


def rows_of_nobody(found: Sequence[tuple[Row, Student]], columns: Columns) -> set[int]:
    """Return the numbers of the lines to leave out."""
    # A platform gives every student an id, and none to its rows of points and settings.
    by_platform = columns.platform is not Platform.OTHER and any(every_id(one) for _, one in found)
    kept = [
        (row, student)
        for row, student in found
        if (every_id(student) or not by_platform)
        and not _is_test_student(student)
        and not _is_labelled(row, student)
    ]
    for at in range(max(2, len(kept) - MAX_SUMMARIES), 0 if by_platform else len(kept)):
        if all(_sums_up(row, student, kept[:at], columns) for row, student in kept[at:]):
            del kept[at:]
            break
    return {row.line for row, _ in found} - {row.line for row, _ in kept}


def _is_test_student(student: Student) -> bool:
    return bool(
        _TEST_NAME.fullmatch(plain(student.name))
        or student.username.endswith("_previewuser")
        or (
            student.platform_id
            and not student.id
            and _CANVAS_TEST_LOGIN.fullmatch(student.username)
        )
    )


def _has_login(student: Student) -> bool:
    return bool(student.email or student.username or student.github or student.participants)


def _is_labelled(row: Row, student: Student) -> bool:
    """Spot a row such as "Total". A student could have that name, but would have an address."""
    labels = student.name, next(filter(str.strip, row.cells), "")
    return not _has_login(student) and any(_LABEL.fullmatch(plain(text)) for text in labels)


def _sums_up(
    row: Row, student: Student, above: Sequence[tuple[Row, Student]], columns: Columns
) -> bool:
    """Spot a total in any language, by its numbers and by what it lacks."""
    if "@" in student.email or not all(map(_is_number, every_id(student))):
        return False
    lacks_ids = not every_id(student) and all(every_id(other) for _, other in above)
    lacks_name = not _has_whole_name(row, columns) and all(
        _has_whole_name(other, columns) for other, _ in above
    )
    if lacks_ids and lacks_name:
        return bool(re.search(r"\d", "".join(row.cells))) and any(
            _is_number(cell) or str(len(above)) in re.findall(r"\d+", cell) for cell in row.cells
        )
    for at, cell in enumerate(row.cells):
        numbers = [number_in(other.cell(at)) or 0 for other, _ in above]
        value = number_in(cell)
        if not value or value in numbers or value == numbers[-1] + 1:
            continue  # another student's mark, or the next number in a series
        is_total = math.isclose(value, sum(numbers)) or value == len(above)
        if is_total and (lacks_ids or (lacks_name and at in columns.identifying)):
            return True
    return False


def _is_number(text: str) -> bool:
    return number_in(text) is not None


def _has_whole_name(row: Row, columns: Columns) -> bool:
    parts = [row.cell(at) for at in columns.name + columns.families[:1]]
    words = " ".join(parts).replace(",", " ").split()
    return all(parts) and len(words) > 1 and not any(map(_is_number, words))
