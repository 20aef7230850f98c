"""`parlour submissions terms` and `parlour submissions remove`."""

from pathlib import Path
from typing import Final

import click
import msgspec
from msgspec.structs import replace

from parlour._remote.submitting import Which
from parlour._text import plural
from parlour.messages.submissions import (
    Assignment,
    AssignmentFound,
    GetAssignment,
    HandInsListed,
    ListHandIns,
    RemoveAssignment,
    SetAssignment,
)
from parlour_arena.file.assignment_keys import with_deadline
from parlour_arena.file.tournament_file import TournamentFile
from parlour_course.assignments.text import terms_lines
from parlour_ops import arguments, hall
from parlour_ops.assignments import ask, assignment_options, course_option
from parlour_ops.terminal.output import print_line

MAX_STUDENTS_SHOWN: Final = 20


@click.command()
@click.argument("path", metavar="[FILE.toml]", required=False, type=arguments.FILE)
@assignment_options
@click.option("--deadline", metavar="WHEN", help='Such as "2027-03-19 17:00", or none.')
@click.option("--packages", metavar="A,B", help="The Python packages that bots may import.")
@click.option("--ladder/--no-ladder", "has_ladder", default=None, help="Keep them playing.")
def terms(
    path: Path | None,
    which: Which,
    deadline: str | None,
    packages: str | None,
    has_ladder: bool | None,
    url: str,
) -> None:
    """Show an assignment's terms, or as its teacher change them.

    A tournament's file makes or changes the assignment of its name. It gives the game, the options,
    the clock, the limits, the deadline and the late policy.
    """
    file = TournamentFile.read(path, with_entrants=False) if path else None
    found = _find(url, which, file)
    old = found.assignment
    wanted = _with_file(old, which, file) if file else old
    if deadline is not None:
        wanted = with_deadline(wanted, deadline)
    if packages is not None:
        names = packages.lower().replace(",", " ").replace(";", " ").split()
        wanted = replace(wanted, limits=wanted.limits | {"packages": names})
    if has_ladder is not None:
        wanted = replace(wanted, ladder=has_ladder)
    if file or wanted != old:
        wanted = _change(url, found, wanted)
    else:
        for line in terms_lines(wanted):
            print_line(line)
    if file and file.scheme:
        print_line("The file's [marks] take effect when you next give it to `tournament run`.")
    if (
        wanted.late
        and wanted.late.until
        and wanted.late.until <= (wanted.deadline or wanted.late.until)
    ):
        print_line("No late work is taken, since that needs a deadline before `until`.", err=True)


def _name_in(which: Which, file: TournamentFile) -> str:
    return which["assignment"] or file.assignment.name or file.terms.name


def _find(url: str, which: Which, file: TournamentFile | None) -> AssignmentFound:
    request = GetAssignment(**which)
    if file:
        name, game = _name_in(which, file), file.terms.game
        request = GetAssignment(game=game, assignment=name, course=which["course"], may_be_new=True)
    return ask(url, request, AssignmentFound)


def _with_file(old: Assignment, which: Which, file: TournamentFile) -> Assignment:
    return replace(
        file.assignment.applied_to(old),
        name=_name_in(which, file),
        game=file.terms.game,
        players=file.terms.players,
        options=file.terms.options,
        time=file.terms.time,
        limits=msgspec.to_builtins(file.limits),
    )


def _change(url: str, known: AssignmentFound, wanted: Assignment) -> Assignment:
    """Set the terms, and say what they were and whom the change affects."""
    old = known.assignment
    before = {} if known.is_new else _standing(url, old)
    found = ask(url, SetAssignment(assignment=wanted), AssignmentFound)
    new = found.assignment
    print_line(f"{'Made' if found.is_new else 'Changed'} an assignment of {new.course}.")
    for line, former in zip(terms_lines(new), terms_lines(old), strict=True):
        is_news = line != former and not found.is_new
        print_line(f"{line} (was {former.partition(': ')[2]})" if is_news else line)
    if before:
        _print_effects(before, _standing(url, new))
    return new


def _standing(url: str, terms: Assignment) -> dict[str, str]:
    """Return how each student who has handed in stands, as far as the terms decide that."""
    listed = ask(url, ListHandIns(assignment=terms.title, course=terms.course), HandInsListed)
    return {
        own.owner: f"version {own.active} counts; {own.note or 'no penalty'}"
        if own.active
        else "no version counts"
        for own in listed.hand_ins
        if own.versions
    }


def _print_effects(before: dict[str, str], after: dict[str, str]) -> None:
    changed = [name for name, text in after.items() if before.get(name, text) != text]
    if changed:
        print_line(f"This changes what counts for {plural(len(changed), 'student')}:")
    for name in changed[:MAX_STUDENTS_SHOWN]:
        print_line(f"  {name}: {after[name]}")
    if len(changed) > MAX_STUDENTS_SHOWN:
        print_line("  and more, whom `parlour submissions list` shows")


@click.command()
@click.argument("name")
@course_option
@hall.url_option
def remove(name: str, course: str, url: str) -> None:
    """Delete an assignment that has no hand-ins and no marks, such as one with a wrong name."""
    removed = ask(url, RemoveAssignment(assignment=name, course=course), AssignmentFound).assignment
    print_line(f"Removed the assignment {removed.title} of {removed.course}.")
