"""The names in a class list, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import Final, TypeAlias

from parlour._protocol import account_name
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError

MAX_BYTES: Final = 1 << 20
MAX_NAMES: Final = 2000
_HEADER_WITHIN: Final = 20

# Headings, as `_plain` spells them. "Name" is the family name beside a given one.
_GIVEN: Final = ("firstname", "givenname", "forename", "first", "prenom", "vorname", "nombre")
_FAMILY: Final = (
    *("lastname", "familyname", "surname", "last", "nomdefamille", "nachname"),
    *("apellido", "apellidos", "name", "nom"),
)
_WHOLE: Final = (
    *("fullname", "studentname", "playername", "name", "names", "nom", "nombre", "student"),
    *("students", "pupil", "pupils", "eleve", "etudiant", "player", "players", "username", "login"),
)

_Row: TypeAlias = tuple[int, list[str]]
"""A line's number and its cells."""


def read_roster(path: Path, column: str | None = None, encoding: str = "utf-8-sig") -> list[str]:
    """`column` is the heading of the names, where it is none of the usual ones."""
    try:
        rows, columns = _find_names(_read_text(path, encoding), column)
        return _names(rows, columns)
    except (ParlourError, csv.Error) as error:
        raise ParlourError(ErrorCode.BAD_ROSTER, f"{path}: {error}; nothing was added") from None


def _read_text(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise _fault(f"a roster is at most {MAX_BYTES >> 20} MiB")
    try:
        return content.decode(encoding)
    except LookupError:
        raise _fault(f"there is no encoding '{encoding}'") from None
    except UnicodeError:
        raise _fault(
            f"not text in {encoding.removesuffix('-sig')}; save it as CSV UTF-8, "
            "or give --encoding, such as cp1252 or utf-16"
        ) from None


def _find_names(text: str, column: str | None) -> tuple[list[_Row], list[int]]:
    """The rows under the headings, and the columns that make up a name."""
    readings = [_rows(text, delimiter) for delimiter in ",;\t|"]
    headers = [
        (sum(map(bool, cells)), rows[at + 1 :], columns)
        for rows in readings
        for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN])
        if (columns := _name_columns(cells, column))
    ]
    if headers:
        # The widest is the one read with the right separator, and is no title.
        width, rows, columns = max(headers, key=lambda header: header[0])
        if width == 1:  # so a comma is part of a name
            return [(line, [",".join(filter(None, cells))]) for line, cells in rows], [0]
        return rows, columns
    if column:
        raise _fault(f"no column is headed '{column}'")
    rows = readings[0]
    for line, cells in rows:
        if any(cells[1:]) or re.search(r"[;\t|]\s*\w", cells[0]):
            raise _fault(
                f"line {line} has several columns, and none is headed Name; "
                "add a heading, or name it with --column"
            )
    return [(line, [cells[0].strip(";\t| ")]) for line, cells in rows], [0]


def _rows(text: str, delimiter: str) -> list[_Row]:
    """Without blank rows and comments. A `#` that has neighbours heads a column of numbers."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [
        (line, cells) for line, cells in rows if any(cells[1:]) or re.match("[^#]", "".join(cells))
    ]


def _name_columns(cells: list[str], column: str | None) -> list[int]:
    plain = [_plain(cell) for cell in cells]

    def first_of(*headings: str) -> list[int]:
        return [plain.index(it) for it in headings if it in plain][:1]

    if column:
        return first_of(_plain(column))
    given, family = first_of(*_GIVEN), first_of(*_FAMILY)
    return given + family if given and family else first_of(*_WHOLE) or given or family


def _names(rows: list[_Row], columns: list[int]) -> list[str]:
    lines: dict[str, tuple[int, str]] = {}
    for line, cells in rows:
        parts = [cells[at] for at in columns if at < len(cells)]
        if not any(map(_plain, cells)) or _name_columns(parts, None):
            continue  # a rule, or the headings again
        if not any(parts):
            raise _fault(f"line {line} has no name")
        family, _, given = " ".join(parts).partition(",")
        try:
            name = account_name(f"{given} {family}".strip())
        except ParlourError as error:
            raise _fault(f"line {line}: {error}") from None
        first, _ = lines.setdefault(name.casefold(), (line, name))
        if first != line:
            raise _fault(f"lines {first} and {line} are both '{name}'")
    if not 0 < len(lines) <= MAX_NAMES:
        raise _fault(f"a roster has 1 to {MAX_NAMES} names, and this has {len(lines)}")
    return [name for _, name in lines.values()]


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).casefold()))


def _fault(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_ROSTER, message)
