"""`parlour tournament grades`, `rerun` and `void`."""

from collections.abc import Sequence
from pathlib import Path

import click

from parlour._text import plural
from parlour.messages.arena import Tournament
from parlour.messages.courses import ClassFound
from parlour.messages.marks import Mark, MarksFound
from parlour_arena.arena import Appeal, Arena
from parlour_arena.directory import Directory
from parlour_arena.file.tournament_file import TournamentFile
from parlour_course.class_lists.roster import Roster, read_roster
from parlour_course.marks.scheme import greatest_mark
from parlour_course.marks.text import change_text, changed_marks, mark_cells, marks_csv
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
@click.argument("name", required=False)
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
    name: str | None,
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
    if name is None and arenas.local:
        raise click.UsageError("name the tournament, or give --assignment")
    arena, found = arenas.find(name)
    if gradebook and not out:
        out = gradebook.with_stem(f"{gradebook.stem}-marked")
    title, whole_class = found.terms.name, arena.class_of(found) if out or csv else None
    students = whole_class.students if whole_class else {}
    book = _read_gradebook(gradebook, encoding, whole_class) if out else None
    outputs.require_writable({Output.MARKS: csv, Output.GRADEBOOK: out}, subject=_subject(found))
    path = scheme or _file(name or "")
    chosen = TournamentFile.read(path, with_entrants=False).scheme if path else None
    result = arena.marks(found.id, chosen)
    heading, most = column or result.scheme.column, greatest_mark(result.scheme)
    filled = book and fill_gradebook(book, result.marks, students, heading, title, most)
    is_piped = as_json or outputs.STANDARD_OUTPUT in (csv, out)
    if found.state != "done":
        print_line(f"{title} is {found.state}, so these may change.", err=True)
    if found.terms.method != "alone":
        print_line(f"{title} was a contest, so each mark depends on the whole class.", err=True)
    for note in arena.time_notes(found):
        print_line(note, err=True)
    if as_json:
        print_json(result.marks)
    elif not is_piped:
        print_table(*mark_cells(result.marks))
    _print_changes(result, is_publishing=bool(publish))
    if publish is not None:
        arena.publish(found.id, chosen if publish else None, publish)
    if csv:
        outputs.write(csv, Output.MARKS, marks_csv(result.marks, students), _subject(found))
    if filled and out:
        outputs.write(out, Output.GRADEBOOK, filled.content, _subject(found), is_private=True)
        for note in (*filled.notes, f"Gradebook: {out}"):
            print_line(note, err=is_piped)
    if pages:
        _write_pages(arena, found, result.marks, pages)
        print_line(f"Pages: {pages}", err=is_piped)
    if publish:
        print_line(f"Each student's mark is at /marks/{found.id} on the hall.", err=is_piped)
    elif publish is False:
        print_line("The marks are withdrawn: no student sees theirs on the hall.", err=is_piped)


def _print_changes(result: MarksFound, *, is_publishing: bool) -> None:
    changes = changed_marks(result.published, result.marks) if result.is_published else {}
    if changes:
        verb = "This changes" if is_publishing else "--publish would change"
        print_line(f"{verb} {plural(len(changes), 'published mark')}:", err=True)
    for account, (old, new) in changes.items():
        print_line(f"  {account}: {change_text(old, new)}", err=True)


def _subject(tournament: Tournament) -> str:
    """Two courses may each have a tournament of one name, and their files must not be mixed up."""
    return " in ".join(filter(None, (tournament.terms.name, tournament.course)))


def _read_gradebook(path: Path | None, encoding: str | None, found: ClassFound | None) -> Roster:
    """Read the gradebook. By default it is the course's last class list, in that one's encoding."""
    if path is None:
        kept = Home.from_environment().roster_file(found.course.id if found else "")
        if not kept.exists():
            raise click.UsageError("name the platform's export with --gradebook")
        name, _, given = kept.read_text("utf-8").partition("\n")
        path, encoding = Path(name), encoding or given or None
    return read_roster(path, encoding=encoding)


def _write_pages(arena: Arena, tournament: Tournament, marks: Sequence[Mark], folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    address = Home.from_environment().web_url().rstrip("/") if arena.place == "hall" else None
    arena.note_shown(tournament.id)
    for mark in marks:
        games = arena.games_of(tournament.id, mark)
        path = folder / f"{outputs.file_stem(mark.player if mark.is_teams else mark.name)}.html"
        outputs.require_writable({Output.FEEDBACK: path}, subject=_subject(tournament))
        page = mark_page(tournament.terms.name, mark, games, address)
        outputs.write(path, Output.FEEDBACK, page, _subject(tournament), is_private=True)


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
