"""The students in a class list, as a learning platform, GitHub or a registrar exports it."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

import msgspec

from parlour import ParlourError
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour_course.class_lists.columns import Columns
from parlour_course.class_lists.identity import every_id
from parlour_course.class_lists.other_rows import rows_of_nobody
from parlour_course.class_lists.sheet import (
    HEADER_WITHIN,
    Row,
    Sheet,
    plain,
    read_sheet,
    roster_fault,
)

MAX_NAMES: Final = 2000


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    header: Row | None
    columns: Columns
    students: dict[int, Student] = field(default_factory=dict)
    """Each student, by line number."""
    notes: list[str] = field(default_factory=list)

    @property
    def is_gradebook(self) -> bool:
        """Whether marks could go into it, as they could not into a mere list of names."""
        return self.header is not None and sum(map(bool, self.header.cells)) > 1

    @property
    def encoding_notes(self) -> list[str]:
        """Lines that ask the teacher to check names, since an 8-bit file hides its encoding."""
        doubtful = [
            f"  Line {line}: {printable(', '.join(dict.fromkeys(texts)), 200)}"
            for line, student in self.students.items()
            if (texts := [text for text in _texts_of(student) if not text.isascii()])
        ]
        if self.sheet.is_unicode or not doubtful:
            return []
        encoding = re.sub(r"^cp(?=125\d$)", "Windows-", self.sheet.encoding)
        return [
            f"The list is not Unicode, and was read as {encoding}. Check these names:",
            *doubtful,
            "If they are wrong, name the list's encoding, as in --encoding windows-1250 "
            "(Central European) or --encoding windows-1254 (Turkish).",
        ]


def _texts_of(student: Student) -> tuple[str, ...]:
    return student.name, student.section, *every_id(student)


def read_roster(path: Path, column: str | None = None, encoding: str | None = None) -> Roster:
    """Read a class list. `column` is the heading of the names, if it is not a usual one."""
    try:
        sheet = read_sheet(path, encoding, lambda cells: Columns(cells, column).is_header)
        return _read_students(sheet, column, is_text=path.suffix.lower() == ".txt")
    except ParlourError as error:
        raise roster_fault(f"{path}: {error}") from None


def _read_students(sheet: Sheet, column: str | None, *, is_text: bool) -> Roster:
    rows = [row for row in sheet.rows if _has_content(row)]
    heads = [row for row in rows[:HEADER_WITHIN] if Columns(row.cells, column).is_header]
    header = max(heads, key=lambda row: sum(map(bool, row.cells)), default=None)  # not a title
    if header is None and column:
        raise roster_fault(f"no column is headed '{printable(column, 60)}'")
    roster = Roster(sheet, header, Columns(header.cells if header else ["name"], column))
    if header is None:
        has_columns = not is_text and all(any(row.cells[1:]) for row in rows)
        rows = [_only_name(row, has_columns=has_columns) for row in rows]
    else:
        start = list(map(plain, header.cells[:3]))
        rows = rows[rows.index(header) + 1 :]
        rows = [row for row in rows if list(map(plain, row.cells[:3])) != start]
        if not roster.is_gradebook and header.cells[0]:
            rows = list(map(_joined, rows))
    found = [(row, roster.columns.student(row)) for row in rows]
    left_out = rows_of_nobody(found, roster.columns)
    for row, student in found:
        if row.line in left_out:
            label = next(filter(None, map(str.strip, row.cells)))
            roster.notes.append(f"Line {row.line}, '{printable(label, 40)}', is left out.")
        elif not (student.name or set(every_id(student)) - {student.id, student.platform_id}):
            raise roster_fault(f"line {row.line} has no name")
        else:
            roster.students[row.line] = checked(student, row.line)
    count = len(set(map(_without_section, roster.students.values())))
    if not 0 < count <= MAX_NAMES:
        raise roster_fault(f"a roster has 1 to {MAX_NAMES} names, and this has {count}")
    return roster


def _without_section(student: Student) -> Student:
    return msgspec.structs.replace(student, section="")


def _has_content(row: Row) -> bool:
    """Return False for a blank row, a ruled line or a comment. `#` can also head a column."""
    text = re.sub("[\u2500-\u259f]", "", "".join(row.cells)).strip()
    has_name = any(char.isalnum() or unicodedata.category(char) == "So" for char in text)
    return has_name and (any(row.cells[1:]) or text[0] != "#")


def _only_name(row: Row, *, has_columns: bool) -> Row:
    """Return a line of a list without headings as one cell, if it can be nothing but a name."""
    has_ids = any(row.cells[1:]) and re.search(r"[\d@]", "".join(row.cells))
    if has_columns or has_ids or re.search(r"[;\t|]\s*\w", row.cells[0]):
        raise roster_fault(
            f"line {row.line} has several columns, and none is headed Name; "
            "add a heading, or name it with --column"
        )
    return Row(row.line, [_joined(row).cells[0].strip(";\t| ")])


def _joined(row: Row) -> Row:
    """In a list of one column, a comma is a part of the name."""
    return Row(row.line, [", ".join(filter(None, row.cells))])


def checked(student: Student, line: int) -> Student:
    """Return the student, or refuse one who could not be stored."""
    try:
        return msgspec.json.decode(msgspec.json.encode(student), type=Student)
    except ValueError:
        raise roster_fault(
            f"line {line} has a name or a section of more than 1,000 characters, "
            "or an id of more than 256"
        ) from None
