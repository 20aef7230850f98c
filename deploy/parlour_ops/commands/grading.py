"""`parlour tournament grades`, `rerun` and `void`."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from parlour.messages.arena import Tournament
from parlour.messages.marks import Mark
from parlour_arena.arena import Appeal, Arena
from parlour_arena.directory import Directory
from parlour_arena.file.tournament_file import TournamentFile
from parlour_course.class_lists.roster import Roster, read_roster
from parlour_course.marks.text import mark_cells, marks_csv
from parlour_course.platforms.gradebook import fill_gradebook
from parlour_ops import arguments
from parlour_ops.arenas import directory_options, workers_option
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.home import Home
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.progress import ProgressBar
from parlour_ops.terminal.results import print_standings
from parlour_web.pages.mark_page import mark_page

_reason_option = click.option(
    "--reason", required=True, help="Why. It is kept beside the first standings."
)


def _file(name: str) -> Path | None:
    return Path(name) if name.lower().endswith(".toml") else None


@click.command()
@click.argument("name")
@click.argument("scheme", metavar="[FILE.toml]", required=False, type=arguments.FILE)
@click.option("--csv", type=outputs.FILE, help="Write the marks with their reasons; - prints them.")
@click.option("--out", type=outputs.FILE, help="Write the gradebook, with the marks filled in.")
@click.option(
    "--gradebook",
    type=arguments.EXISTING_FILE,
    help="The platform's export. Default: the class list that was last added.",
)
@click.option(
    "--column", default="", metavar="HEADING", help="The gradebook's column for the mark."
)
@click.option("--encoding", help="The gradebook's, if it is neither Unicode nor Windows-1252.")
@click.option(
    "--pages", type=click.Path(file_okay=False, path_type=Path), help="Write a page for each here."
)
@click.option("--publish/--withdraw", default=None, help="On a hall, show each student their own.")
@arguments.json_option
@directory_options
def grades(
    name: str,
    scheme: Path | None,
    csv: Path | None,
    out: Path | None,
    gradebook: Path | None,
    column: str,
    encoding: str | None,
    pages: Path | None,
    publish: bool | None,
    as_json: bool,
    arenas: Directory,
) -> None:
    """Turn the standings into marks, by the [marks] of the tournament's file."""
    arena, found = arenas.find(name)
    if gradebook and not out:
        out = gradebook.with_stem(f"{gradebook.stem}-marked")
    book, title = _read_gradebook(gradebook, encoding) if out else None, found.terms.name
    outputs.require_writable({Output.MARKS: csv, Output.GRADEBOOK: out}, subject=title)
    path = scheme or _file(name)
    chosen = TournamentFile.read(path, with_entrants=False).scheme if path else None
    result = arena.marks(found.id, chosen, publish)
    students = arena.students() if book or csv else {}
    is_piped = as_json or outputs.STANDARD_OUTPUT in (csv, out)
    if as_json:
        print_json(result.marks)
    elif not is_piped:
        print_table(*mark_cells(result.marks))
    if found.state != "done":
        print_line(f"{title} is {found.state}, so these may change.", err=True)
    if csv:
        outputs.write(csv, Output.MARKS, marks_csv(result.marks, students), title)
    if book and out:
        heading = column or result.scheme.column
        filled = fill_gradebook(book, result.marks, students, heading, title)
        outputs.write(out, Output.GRADEBOOK, filled.content, title, is_private=True)
        for note in (*filled.notes, f"Gradebook: {out}"):
            print_line(note, err=is_piped)
    if pages:
        _write_pages(arena, found, result.marks, pages)
        print_line(f"Pages: {pages}", err=is_piped)
    if publish:
        print_line(f"Each student's mark is at /marks/{found.id} on the hall.", err=is_piped)
    elif publish is False:
        print_line("The marks are withdrawn: no student sees theirs on the hall.", err=is_piped)


def _read_gradebook(path: Path | None, encoding: str | None) -> Roster:
    """Read the gradebook. By default it is the last class list, in the encoding given for that."""
    if path is None:
        kept = Home.from_environment().roster_file
        if not kept.exists():
            raise click.UsageError("name the platform's export with --gradebook")
        name, _, given = kept.read_text("utf-8").partition("\n")
        path, encoding = Path(name), encoding or given or None
    return read_roster(path, encoding=encoding)


def _file_stem(name: str) -> str:
    """No two names have the same one."""
    return re.sub(r"[^\w .-]", lambda char: f"%{ord(char[0]):02X}", name)


def _write_pages(arena: Arena, tournament: Tournament, marks: Sequence[Mark], folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    address = Home.from_environment().web_url().rstrip("/") if arena.place == "hall" else None
    for mark in marks:
        games = arena.games_of(tournament.id, mark)
        path = folder / f"{_file_stem(mark.name)}.html"
        outputs.require_writable({Output.FEEDBACK: path}, subject=tournament.terms.name)
        page = mark_page(tournament.terms.name, mark, games, address)
        outputs.write(path, Output.FEEDBACK, page, tournament.terms.name, is_private=True)


@click.command()
@click.argument("name")
@click.argument("entrant")
@_reason_option
@click.option("--version", type=click.IntRange(1, 10**6), help="On a hall, play this version.")
@click.option("--latest", is_flag=True, help="Play the bot as it is now, and not as it was held.")
@directory_options
@workers_option
def rerun(
    name: str, entrant: str, reason: str, version: int | None, latest: bool, arenas: Directory
) -> None:
    """Play one entrant again, or a late one, on the same deals and against the same opponents."""
    arena, found = arenas.find(name)
    with ProgressBar("games") as progress:
        arena.rerun(found, Appeal(entrant, reason, version, latest, _file(name)), progress)
    result = arena.standings(found.id)
    print_standings(result)
    if result.amendments[-1].is_later_version:
        print_line(
            "Warning: this version is later than the deals, which its author may know.", err=True
        )


@click.command()
@click.argument("name")
@click.argument("game_id", metavar="GAME")
@_reason_option
@directory_options
def void(name: str, game_id: str, reason: str, arenas: Directory) -> None:
    """Have a game's deal count for nobody."""
    arena, found = arenas.find(name)
    arena.void(found.id, game_id, reason)
    print_standings(arena.standings(found.id))
