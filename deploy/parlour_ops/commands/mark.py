"""`parlour mark`."""

import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import click

from parlour import ParlourError
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._parsing.moments import parse_moment, time_zone
from parlour.messages.accounts import Student
from parlour_arena.file.tournament_file import TRUST_THEM, TournamentFile
from parlour_arena.marking.examiner import Examiner, assignment_of
from parlour_arena.marking.whole_class import ClassMarking, ClassRoll, read_for_class
from parlour_course.assignments.text import time_text
from parlour_course.class_lists.enrolment import enrol
from parlour_course.class_lists.roster import read_roster
from parlour_course.class_lists.teams import read_teams
from parlour_course.marks.scheme import greatest_mark
from parlour_course.marks.text import mark_cells
from parlour_course.platforms.downloads import read_download
from parlour_course.platforms.gradebook import fill_gradebook
from parlour_course.platforms.owners import SET_TEAMS
from parlour_ops import arguments
from parlour_ops.commands.alike import add_starters, likenesses, print_alike, starter_option
from parlour_ops.files import outputs
from parlour_ops.files.mark_files import MarkFiles, mark_file_options, marked_copy
from parlour_ops.home import Home
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.progress import ProgressBar


@click.command()
@click.argument("path", metavar="FILE.toml", type=arguments.FILE)
@click.argument("hand_ins", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--gradebook",
    required=True,
    type=arguments.EXISTING_FILE,
    help="The platform's export, which lists the students.",
)
@mark_file_options
@click.option("--teams", type=arguments.EXISTING_FILE, help="A class list with a column of teams.")
@click.option("--team-column", metavar="HEADING", help="That list's column of teams.")
@click.option(
    "--handed-in",
    type=(str, str),
    multiple=True,
    metavar="NAME WHEN",
    help="The time of a student's or a team's last attempt, or on-time.",
)
@starter_option
@arguments.json_option
@arguments.workers_option
def mark(
    path: Path,
    hand_ins: Path,
    gradebook: Path,
    csv: Path | None,
    out: Path | None,
    column: str,
    encoding: str | None,
    pages: Path | None,
    teams: Path | None,
    team_column: str | None,
    handed_in: tuple[tuple[str, str], ...],
    starters: tuple[Path, ...],
    as_json: bool,
    workers: int,
) -> None:
    """Mark a class's hand-ins and fill its gradebook, with no hall.

    HAND_INS is a folder, or a platform's download. Running this again plays only what has changed.
    It exits with 1 if anything could not be taken in.
    """
    book = read_roster(gradebook, encoding=encoding)
    students = {each.account: each.student for each in enrol(book, {}, ())}
    members = _read_teams(teams, students, team_column, encoding) if teams else {}
    roll = ClassRoll(students, {each: team for team, own in members.items() for each in own})
    file = read_for_class(path, roll)
    assert file.scheme is not None
    terms, title = assignment_of(file), file.terms.name
    times = {roll.find_entrant(name): _time(when, terms.timezone) for name, when in handed_in}
    heading = column or file.scheme.column, title, greatest_mark(file.scheme)
    fill_gradebook(book, [], students, *heading)  # so that a wrong column is refused before play
    files = MarkFiles(title, csv, out or marked_copy(gradebook), pages)
    files.require_writable()
    download = read_download(hand_ins, students, members, time_zone(terms.timezone))
    for note in (*book.notes, *download.notes):
        print_line(note, err=True)
    note_missing_kernels()
    sandbox, folder = _sandbox_of(file), Home.from_environment().folder("classes")
    with (
        ProgressBar("done") as progress,
        Examiner(terms, sandbox, folder, workers, progress) as examiner,
    ):
        marking, own_starters = ClassMarking(file, roll, examiner), add_starters(examiner, starters)
        marking.take(download, times)
        marks = marking.marks()
        alike = likenesses(examiner, marking.digests, own_starters)
    is_piped = as_json or outputs.STANDARD_OUTPUT in (csv, out)
    if as_json:
        print_json({"marks": marks, "alike": alike})
    elif not is_piped:
        print_table(*mark_cells(marks))
        print_alike(alike)
    files.write(marks, students, fill_gradebook(book, marks, students, *heading), is_piped=is_piped)
    if pages:
        marking.note_shown()
        files.write_pages(title, marks, marking.games_of(marks), None)
        print_line(f"Pages: {pages}", err=is_piped)
    if terms.deadline and datetime.now(UTC) <= terms.deadline:
        due = time_text(terms, terms.deadline)
        print_line(f"The deadline, {due}, has not passed, so these marks may change.", err=True)
    for problem in marking.problems:
        text = problem.replace(SET_TEAMS, "give the teams with --teams")
        print_line(f"Not marked: {text}", err=True)
    sys.exit(bool(marking.problems))


def _read_teams(
    path: Path, students: Mapping[str, Student], column: str | None, encoding: str | None
) -> dict[str, list[str]]:
    try:
        teams, notes = read_teams(path, students, column, encoding)
    except ParlourError as error:
        message = error.message.replace("choose with --column", "choose with --team-column")
        raise ParlourError(error.code, message) from None
    for note in notes:
        print_line(note, err=True)
    return teams


def _time(typed: str, zone: str) -> datetime | None:
    is_on_time = typed.strip().lower().replace(" ", "-") == "on-time"
    return None if is_on_time else parse_moment(typed, zone=zone)


def _sandbox_of(file: TournamentFile) -> Sandbox | None:
    try:
        return None if file.sandbox is False else Sandbox.require(file.limits)
    except ParlourError as error:
        raise ParlourError(error.code, f"{error.message}. {TRUST_THEM}") from None
