"""Putting marks into the gradebook that a class list came from."""

import re
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from parlour._text import printable
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark
from parlour_course.class_lists.enrolment import Students
from parlour_course.class_lists.roster import Roster
from parlour_course.class_lists.sheet import Row, plain, roster_fault

_MARK_HEADINGS: Final = ("grade", "mark", "note", "note20", "notesur20", "score")
_COMMENT_HEADINGS: Final = ("feedbackcomments", "feedbackparcommentaires")
_ASSIGNMENT: Final = re.compile(r".+ \(\d+\)|.+\[Total Pts.*\|\d+")
"""The form of an assignment's heading in Canvas and Blackboard."""


class Filled(NamedTuple):
    content: bytes
    notes: list[str]


def fill_gradebook(
    book: Roster, marks: Sequence[Mark], students: Mapping[str, Student], column: str, title: str
) -> Filled:
    """Fill in the marks, under the heading `column` if given. `title` is the tournament's name."""
    if book.header is None:
        raise roster_fault("the gradebook has no row of headings")
    at = _mark_column(book.header, column, title)
    changes: dict[tuple[int, int], str | float] = {}
    if at == len(book.header.cells):
        changes[book.header.line, at] = column or title
    headings = list(map(plain, book.header.cells))
    comments = [headings.index(heading) for heading in _COMMENT_HEADINGS if heading in headings]
    by_account = {mark.player if mark.player in students else mark.name: mark for mark in marks}
    known = Students({name: students.get(name, Student(aliases=(name,))) for name in by_account})
    notes, unplaced = book.encoding_notes, dict(by_account)
    for line, student in book.students.items():
        found = known.matches(student)
        if len(found) == 1:
            mark = by_account[found[0]]
            changes |= {(line, at): mark.mark} | {(line, cell): mark.reason for cell in comments}
            unplaced.pop(found[0], None)
        else:
            why = f"may be {' or '.join(found[:5])}" if found else "is no entrant"
            notes.append(f"Line {line}, {student.name or student.email}, {why}, and has no mark.")
    notes += (
        f"{mark.name} has a mark, and no line in the gradebook." for mark in unplaced.values()
    )
    return Filled(book.sheet.with_cells(changes), notes)


def _mark_column(header: Row, column: str, title: str) -> int:
    """Return the number of the column for marks, which is one past the last if it must be added."""
    headings, wanted = list(map(plain, header.cells)), plain(column or title)
    assignments = [
        at for at, text in enumerate(header.cells) if _ASSIGNMENT.fullmatch(text.strip())
    ]
    named = [at for at, text in enumerate(headings) if text == wanted] or [
        at for at, text in enumerate(headings) if wanted in text and (column or at in assignments)
    ]
    usual = [at for at, text in enumerate(headings) if text in _MARK_HEADINGS] or assignments
    found = named or ([] if column else usual)
    if len(found) > 1:
        listed = " or ".join(f"'{printable(header.cells[at], 60)}'" for at in found[:8])
        raise roster_fault(f"the mark could go under {listed}; choose with --column")
    return found[0] if found else len(headings)
