"""The students in a class list, as Canvas, Moodle, Blackboard, GitHub or a registrar exports it."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

import msgspec

from parlour import ParlourError
from parlour._protocol.names import spelling
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour_course.class_lists.sheet import (
    HEADER_WITHIN,
    Row,
    Sheet,
    plain,
    read_sheet,
    roster_fault,
)

MAX_NAMES: Final = 2000

# Headings, as `plain` spells them. "Name" is the family name beside a given one.
_GIVEN: Final = (
    "firstname firstnames givenname givennames forename first prenom prenoms prenomusuel "
    "vorname nombre"
)
_FAMILY: Final = (
    "lastname familyname surname last nomusuel nomdusage nomdefamille nompatronymique "
    "nomdenaissance nachname apellido apellidos name nom"
)
_WHOLE: Final = (
    "fullname studentname playername nomcomplet nomprenom nometprenom prenomnom name names "
    "nom nombre student students pupil pupils eleve etudiant player players"
)
_ID: Final = (
    "sisuserid idnumber studentid studentnumber studentno netudiant noetudiant numetudiant "
    "numeroetudiant numerodetudiant ndetudiant codeetudiant numerodidentification matricule "
    "matrikelnummer id"
)
_EMAIL: Final = (
    "emailaddress email mail courriel adressedecourriel adresseemail adressemail mel "
    "adresseelectronique"
)
_SECTION: Final = "section sections group groups groupe groupes groupetd"
_ALIASES: Final = (
    "username login sisloginid nomdutilisateur githubusername identifier identifiant id"
)

_NO_STUDENT: Final = re.compile(
    r"pointspossibles?|manualposting|teststudent|studenttest|(test|etudiant){2}|.*previewuser.*"
    r"|(grand|sub|sous)?total(s|general|students|etudiants)?\d*|(class|overall)?average"
    r"|moyenne(generale|delaclasse)?|median|effectif(total)?\d*|\d+(students|etudiants)"
)
_ADDRESS: Final = re.compile(r"[^@\s,;]+@[^@\s,;]+")


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    header: Row | None
    students: dict[int, Student] = field(default_factory=dict)
    """Each student, by line number."""
    notes: list[str] = field(default_factory=list)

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
    return student.name, student.id, student.email, student.section, *student.aliases


class _Columns:
    def __init__(self, cells: list[str], column: str | None) -> None:
        headings = [plain(cell) for cell in cells]

        def every(names: str) -> list[int]:
            return [headings.index(name) for name in names.split() if name in headings]

        given, family = every(_GIVEN)[:1], every(_FAMILY)
        self.families = family if given and not column else []
        self.name = given if self.families else (every(_WHOLE) or given or family)[:1]
        self.id, self.email, self.section = every(_ID), every(_EMAIL), every(_SECTION)
        self.aliases = every(_ALIASES)
        self.is_header = bool(self.name or self.email or set(self.aliases) - set(self.id))
        if column:
            self.name = every(plain(column))
            self.is_header = bool(self.name)

    def student(self, row: Row) -> Student:
        def first(columns: list[int]) -> str:
            return next(filter(None, map(row.cell, columns)), "")

        name, aliases = first(self.name), list(filter(None, map(row.cell, self.aliases)))
        name = f"{name} {first(self.families)}".strip() if self.families else _given_first(name)
        addresses = (text for text in (name, *aliases) if _ADDRESS.fullmatch(text))
        return Student(
            name="" if _ADDRESS.fullmatch(name) else spelling(name),
            id=_plain_number(first(self.id)),
            email=first(self.email) or next(addresses, ""),
            section=first(self.section),
            aliases=tuple(dict.fromkeys(aliases)),
        )


def read_roster(path: Path, column: str | None = None, encoding: str | None = None) -> Roster:
    """Read a class list. `column` is the heading of the names, if it is not a usual one."""
    try:
        sheet = read_sheet(path, encoding, lambda cells: _Columns(cells, column).is_header)
        return _read_students(sheet, column)
    except ParlourError as error:
        raise roster_fault(f"{path}: {error}") from None


def _read_students(sheet: Sheet, column: str | None) -> Roster:
    rows = [row for row in sheet.rows if _has_content(row)]
    heads = [row for row in rows[:HEADER_WITHIN] if _Columns(row.cells, column).is_header]
    header = max(heads, key=lambda row: sum(map(bool, row.cells)), default=None)  # not a title
    if header is None and column:
        raise roster_fault(f"no column is headed '{printable(column, 60)}'")
    rows = rows[rows.index(header) + 1 :] if header else list(map(_only_cell, rows))
    if len(rows) > MAX_NAMES + HEADER_WITHIN:
        raise _wrong_count(len(rows))
    if header and sum(map(bool, header.cells)) == 1 and header.cells[0]:  # a comma is in a name
        rows = [Row(row.line, [",".join(filter(None, row.cells))]) for row in rows]
    columns, roster = _Columns(header.cells if header else ["name"], column), Roster(sheet, header)
    for row in rows:
        if header and list(map(plain, row.cells[:3])) == list(map(plain, header.cells[:3])):
            continue
        student = columns.student(row)
        labels = student.name, *student.aliases, next(filter(str.strip, row.cells))
        if label := next((text for text in labels if _is_no_student(text, student)), None):
            roster.notes.append(f"Line {row.line}, '{printable(label.strip(), 40)}', is left out.")
        elif not (student.name or student.email or student.aliases):
            raise roster_fault(f"line {row.line} has no name")
        else:
            roster.students[row.line] = _checked(student, row.line)
    if not 0 < len(roster.students) <= MAX_NAMES:
        raise _wrong_count(len(roster.students))
    return roster


def _has_content(row: Row) -> bool:
    """Return False for a blank row, a ruled line or a comment. `#` can also head a column."""
    text = "".join(row.cells).strip()
    return bool(re.search(r"[^\W_]", text)) and (any(row.cells[1:]) or text[0] != "#")


def _is_no_student(label: str, student: Student) -> bool:
    """Spot a row such as "Total". A student could have that name, but would have an address."""
    word = plain(label)
    return bool(_NO_STUDENT.fullmatch(word)) and (not student.email or len(word) > 10)


def _only_cell(row: Row) -> Row:
    if any(row.cells[1:]) or re.search(r"[;\t|]\s*\w", row.cells[0]):
        raise roster_fault(
            f"line {row.line} has several columns, and none is headed Name; "
            "add a heading, or name it with --column"
        )
    return Row(row.line, [row.cells[0].strip(";\t| ")])


def _plain_number(text: str) -> str:
    """Undo a spreadsheet's formatting of an id as a number, as in `1,234.0`."""
    return re.sub(r"(?<=\d)(\.0+$|[\s,.](?=\d{3}\b))", "", unicodedata.normalize("NFKC", text))


def _given_first(name: str) -> str:
    family, _, given = name.partition(",")
    return f"{given} {family}".strip()


def _checked(student: Student, line: int) -> Student:
    try:
        return msgspec.json.decode(msgspec.json.encode(student), type=Student)
    except ValueError:
        raise roster_fault(f"line {line} has a cell of more than 256 characters") from None


def _wrong_count(count: int) -> ParlourError:
    return roster_fault(f"a roster has 1 to {MAX_NAMES} names, and this has {count}")
