"""Teams, from a column of a class list or from a platform's export of its groups."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

from parlour import ParlourError
from parlour._protocol.names import spelling
from parlour._text import printable
from parlour.messages.accounts import Student
from parlour_course.class_lists.enrolment import Students, people_in
from parlour_course.class_lists.roster import Roster, read_roster
from parlour_course.class_lists.sheet import Row, headings_of, plain, roster_fault

MAX_TEAM_NAME: Final = 256

_TEAM: Final = (
    "team teams teamname group groups groupname groupcode equipe nomdelequipe binome groupe "
    "groupes nomdugroupe gruppe gruppen gruppenname equipo grupo grupos nombredelgrupo"
)
_NO_TEAM: Final = (
    "nogroup",
    "notinagroup",
    "defaultgroup",
    "groupepardefaut",
    "standardgruppe",
    "grupopordefecto",
)
"""What Moodle writes for a student who is in no group."""


def read_teams(
    path: Path,
    students: Mapping[str, Student],
    column: str | None = None,
    encoding: str | None = None,
) -> tuple[dict[str, list[str]], list[str]]:
    """Return each team's name with its members' accounts, and notes for the teacher."""
    roster = read_roster(path, encoding=encoding)
    try:
        return _read_teams(roster, Students(students), column)
    except ParlourError as error:
        raise roster_fault(f"{path}: {error}") from None


def _read_teams(
    roster: Roster, students: Students, column: str | None
) -> tuple[dict[str, list[str]], list[str]]:
    if roster.header is None:
        raise roster_fault("it has no row of headings")
    at = _team_column(roster, roster.header, column)
    names = {row.line: spelling(row.cell(at)) for row in roster.sheet.rows}
    people = people_in(roster)
    matched = students.match_all({line: listed.student for line, listed in people.items()})
    teams: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for first, (lines, student) in people.items():
        named = {names[line].casefold(): line for line in lines if _is_team(names[line])}
        if not named:
            continue
        line, *others = named.values()
        who = printable(student.name or student.email or student.username or student.github, 60)
        if others:
            raise roster_fault(f"lines {line} and {others[0]} put {who} in two teams")
        if len(names[line]) > MAX_TEAM_NAME:
            raise roster_fault(f"line {line}: a team's name has at most {MAX_TEAM_NAME} characters")
        if len(found := matched[first]) != 1:
            why = _why_unmatched(found, students.matches(student))
            raise roster_fault(f"line {line}, {who}, {why}")
        name = spellings.setdefault(names[line].casefold(), names[line])
        teams.setdefault(name, []).append(found[0])
    heading = printable(roster.header.cell(at), 60)
    if not teams:
        raise roster_fault(f"the column '{heading}' names no team")
    notes = [f"The teams are from the column '{heading}'.", *roster.encoding_notes, *roster.notes]
    if alone := sorted(set(students.accounts).difference(*teams.values())):
        notes.append(f"These are in no team: {printable(', '.join(alone), 400)}")
    return teams, notes


def _is_team(name: str) -> bool:
    return name.strip("- ") != "" and (plain(name) or name) not in _NO_TEAM


def _why_unmatched(found: list[str], contested: list[str]) -> str:
    if found:
        return f"may be {' or '.join(found[:5])}; add a column of ids"
    if contested:
        return f"and another line may both be {contested[0]}, who can be in only one team"
    return "is no student of the course"


def _team_column(roster: Roster, header: Row, column: str | None) -> int:
    wanted = [plain(column)] if column else _TEAM.split()
    found = [at for at, heading in enumerate(roster.columns.headings) if heading in wanted]
    if len(found) != 1:
        problem = f"no single column is headed '{printable(column or 'Team', 60)}'"
        raise roster_fault(f"{problem}; choose with --column among {headings_of(header)}")
    return found[0]
