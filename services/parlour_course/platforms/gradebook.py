"""Putting one assignment's marks into a gradebook, for the platform to take back."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from parlour._text import printable
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark
from parlour_course.class_lists.columns import MOODLE_MOST, Platform
from parlour_course.class_lists.enrolment import Students, people_in
from parlour_course.class_lists.identity import every_id
from parlour_course.class_lists.roster import Roster
from parlour_course.class_lists.sheet import Row, roster_fault
from parlour_course.platforms.mark_column import MarkColumn, kept_columns, mark_column

EXCUSED: Final = "EX"


class Filled(NamedTuple):
    content: bytes
    notes: list[str]
    """The first says which column is filled."""


def fill_gradebook(
    book: Roster,
    marks: Sequence[Mark],
    students: Mapping[str, Student],
    column: str,
    title: str,
    most: float,
) -> Filled:
    """Fill in marks out of `most`, under the heading `column`, or else the assignment's `title`.

    The file holds no other marks, so uploading it cannot put back any that are out of date.
    """
    if book.header is None:
        raise roster_fault("the gradebook has no row of headings")
    platform = book.columns.platform
    chosen = mark_column(book, book.header, column, title, most)
    kept = kept_columns(book, book.header, chosen)
    notes = [*_column_notes(chosen, platform, most), *book.encoding_notes]
    by_line = _marks_by_line(book, marks, students, notes)

    def cells(row: Row, values: Mapping[int, str | float]) -> list[str | float]:
        written = {**dict(enumerate(row.cells)), **values}
        return [written.get(at, "") for at in kept]

    rows = [cells(book.header, {chosen.at: chosen.heading})]
    if platform is Platform.OTHER:  # a form keeps its title, which no platform would accept
        rows[:0] = [list(row.cells) for row in book.sheet.rows if row.line < book.header.line]
    if platform is Platform.CANVAS and chosen.most is not None:
        rows.append(cells(Row(0, ["    Points Possible"]), {chosen.at: chosen.most}))
    for row in book.sheet.rows:
        if row.line not in book.students:
            continue
        mark = by_line.get(row.line)
        if not chosen.is_new and row.cell(chosen.at).upper() == EXCUSED:
            rows.append(cells(row, {}))
            if mark and mark.participation != "excused":
                notes.append(f"{mark.name} is excused in the gradebook, and stays so.")
        # A platform may take a blank for an order to erase a mark that was given by hand.
        elif mark or platform is Platform.OTHER:
            rows.append(cells(row, _values(mark, chosen, platform, notes)))
    return Filled(book.sheet.saved(rows, has_decimal_comma=_has_decimal_comma(book)), notes)


def _column_notes(chosen: MarkColumn, platform: Platform, most: float) -> list[str]:
    which = "a new column," if chosen.is_new else "the column"
    notes = [f"The marks are in {which} '{printable(chosen.heading, 200)}'."]
    if chosen.is_new:
        notes.append("To fill a column that the gradebook has, name it with --column.")
    if chosen.most is None and platform is not Platform.OTHER:
        notes.append(
            f"The file gives it no points. See that it is out of {most:g} in {platform.value}."
        )
    return notes


def _marks_by_line(
    book: Roster, marks: Sequence[Mark], students: Mapping[str, Student], notes: list[str]
) -> dict[int, Mark]:
    by_account = {mark.player if mark.player in students else mark.name: mark for mark in marks}
    # Students who have no mark are matched too, so that none of them gets a namesake's.
    known = Students({name: Student(aliases=(name,)) for name in by_account} | dict(students))
    people = people_in(book)
    by_line: dict[int, Mark] = {}
    unplaced = dict(by_account)
    for line, found in known.match_all({at: one.student for at, one in people.items()}).items():
        lines, student = people[line]
        if len(found) == 1 and found[0] in by_account:
            by_line |= dict.fromkeys(lines, unplaced.pop(found[0]))
        else:
            who = printable(student.name or every_id(student)[0], 60)
            doubt = f"may be {' or '.join(found[:5])}, and " if len(found) > 1 else ""
            notes.append(f"Line {line}, {who}, {doubt}has no mark.")
    notes += (
        f"{mark.name} has a mark, and no line in the gradebook."
        for mark in unplaced.values()
        if mark.mark is not None
    )
    return by_line


def _values(
    mark: Mark | None, chosen: MarkColumn, platform: Platform, notes: list[str]
) -> dict[int, str | float]:
    """Return what to write in a student's row, by column."""
    values: dict[int, str | float] = {chosen.at: ""}
    if chosen.feedback is not None:  # the platforms read it as HTML
        values[chosen.feedback] = html.escape(mark.reason, quote=False) if mark else ""
    if mark is None:
        return values
    if mark.mark is not None:
        values[chosen.at] = mark.mark
    elif mark.participation != "excused":
        notes.append(f"{mark.name} has no mark yet, so their cell is blank.")
    elif platform is Platform.CANVAS:
        values[chosen.at] = EXCUSED
    else:
        notes.append(f"{mark.name} is excused, which this file cannot say. Their cell is blank.")
    return values


def _has_decimal_comma(book: Roster) -> bool:
    points = (row.cell(at) for at in book.columns.every(MOODLE_MOST) for row in book.sheet.rows)
    return book.sheet.delimiter == ";" or any(re.search(r",\d\d$", text) for text in points)
