"""`parlour tournament grades`, `rerun` and `void`."""

from pathlib import Path

import click

from parlour._text import plural
from parlour.messages.arena import Tournament
from parlour.messages.courses import ClassFound
from parlour.messages.marks import MarksFound
from parlour_arena.arena import Appeal
from parlour_arena.directory import Directory
from parlour_arena.file.tournament_file import TournamentFile
from parlour_course.class_lists.roster import Roster, read_roster
from parlour_course.marks.scheme import greatest_mark
from parlour_course.marks.text import change_text, changed_marks, mark_cells
from parlour_course.platforms.gradebook import fill_gradebook
from parlour_ops import arguments
from parlour_ops.arenas import directory_options
from parlour_ops.files import outputs
from parlour_ops.files.mark_files import MarkFiles, mark_file_options, marked_copy
from parlour_ops.home import Home
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.progress import ProgressBar
from parlour_ops.terminal.results import print_standings

_reason_option = click.option(
    "--reason", required=True, help="Why. It is kept beside the first standings."
)


def _file(name: str) -> Path | None:
    return Path(name) if name.lower().endswith(".toml") else None


@click.command()
@click.argument("name", required=False)
@click.argument("scheme", metavar="[FILE.toml]", required=False, type=arguments.FILE)
@click.option(
    "--gradebook",
    type=arguments.EXISTING_FILE,
    help="The platform's export. Default: the class list that was last added.",
)
@mark_file_options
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
    out = out or (gradebook and marked_copy(gradebook))
    title, whole_class = found.terms.name, arena.class_of(found) if out or csv else None
    students = whole_class.students if whole_class else {}
    book = _read_gradebook(gradebook, encoding, whole_class) if out else None
    files = MarkFiles(_subject(found), csv, out, pages)
    files.require_writable()
    path = scheme or _file(name or "")
    chosen = TournamentFile.read(path, with_entrants=False).scheme if path else None
    result = arena.marks(found.id, chosen)
    heading, most = column or result.scheme.column, greatest_mark(result.scheme)
    filled = fill_gradebook(book, result.marks, students, heading, title, most) if book else None
    is_piped = as_json or outputs.STANDARD_OUTPUT in (csv, out)
    if found.state != "done":
        print_line(f"{title} is {found.state}, so these may change.", err=True)
    if found.terms.method != "alone":
        print_line(f"{title} was a contest, so each mark depends on the whole class.", err=True)
    for note in arena.marking_notes(found):
        print_line(note, err=True)
    if as_json:
        print_json(result.marks)
    elif not is_piped and not result.marks:
        print_line(f"There is no mark to show in {title}. Only a present student gets one.")
    elif not is_piped:
        print_table(*mark_cells(result.marks))
    _print_changes(result, is_publishing=bool(publish))
    if publish is not None:
        arena.publish(found.id, chosen if publish else None, publish)
    files.write(result.marks, students, filled, is_piped=is_piped)
    if pages:
        address = Home.from_environment().web_url().rstrip("/") if arena.place == "hall" else None
        arena.note_shown(found.id)
        files.write_pages(title, result.marks, arena.games_of(found.id, result.marks), address)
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


@click.command()
@click.argument("name")
@click.argument("entrant")
@_reason_option
@click.option("--version", type=click.IntRange(1, 10**6), help="On a hall, play this version.")
@click.option("--latest", is_flag=True, help="Play the bot as it is now, and not as it was held.")
@directory_options
@arguments.workers_option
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
