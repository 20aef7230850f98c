"""`parlour tournament`."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeAlias

import click

from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import Standings, Tournament
from parlour_arena.arena import run_tournament
from parlour_arena.report import to_html
from parlour_arena.standings_text import to_csv
from parlour_arena.tournament_file import TournamentFile
from parlour_ops import arguments
from parlour_ops.arenas import directory, url_option, workers_option
from parlour_ops.home import Home
from parlour_ops.output import print_json, print_line, print_table
from parlour_ops.progress import ProgressBar
from parlour_ops.results import print_standings

_Command: TypeAlias = Callable[..., Any]
_output_file = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
_stack_option = click.option("--stack", is_flag=True, help="On the running hall.")


def _which(command: _Command) -> _Command:
    return click.argument("name", required=False)(_stack_option(url_option(command)))


def _forms(command: _Command) -> _Command:
    csv = click.option(
        "--csv", type=_output_file, help="Write the standings as CSV; - prints them."
    )
    html = click.option("--html", type=_output_file, help="Write the report to this file.")
    return arguments.json_option(csv(html(command)))


@click.group()
def tournament() -> None:
    """Run tournaments, and show their standings.

    NAME is a tournament's name, its id or its file.
    """


@tournament.command()
@click.argument("path", metavar="FILE.toml", type=click.Path(dir_okay=False, path_type=Path))
@_stack_option
@url_option
@workers_option
@click.option(
    "--record",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add each game's record to this file.",
)
@_forms
def run(
    path: Path,
    stack: bool,
    url: str | None,
    workers: int,
    record: Path | None,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
) -> None:
    """Play the tournament that a file describes, or resume it."""
    arenas = directory(stack, url, workers)
    file = TournamentFile.read(path, None if arenas.local else arenas.hall.accounts())
    for target in (csv, html):
        if target and not target.resolve().parent.is_dir():
            raise ParlourError(ErrorCode.BAD_FILE, f"there is no folder for {target}")
    with ExitStack() as files:
        archive = files.enter_context(record.open("ab", buffering=0)) if record else None
        keep = None if archive is None else lambda line: archive.write(line + b"\n")
        progress = files.enter_context(ProgressBar("games", file.terms.stop_after))
        result = run_tournament(arenas.local or arenas.hall, file, progress, keep)
    stem = re.sub(r"\W+", "-", f"{file.terms.name[:40]} {result.tournament.id}")
    _show(result, as_json, csv, html or Home.from_environment().folder("reports") / f"{stem}.html")


@tournament.command()
@_which
@arguments.json_option
def status(name: str | None, stack: bool, url: str | None, as_json: bool) -> None:
    """List the tournaments, or show one; and who is connected for it."""
    arenas = directory(stack, url)
    found = arenas.all() if name is None else [arenas.find(name)]
    if as_json:
        print_json([each for _, each in found] if name is None else found[0][1])
        return
    print_table(
        ["Id", "Name", "Game", "Where", "State", "Games>"],
        (
            [it.id, it.terms.name, it.terms.game, at.place, it.state, f"{it.played}/{it.games}"]
            for at, it in found
        ),
    )
    for arena, each in found:
        if arena.place == "hall" and not each.has_ended:
            _print_attendance(each)


@tournament.command()
@_which
@_forms
def standings(
    name: str | None,
    stack: bool,
    url: str | None,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
) -> None:
    """Show the standings so far, by default of the latest tournament."""
    arena, found = directory(stack, url).find(name)
    _show(arena.standings(found.id), as_json, csv, html)


@tournament.command()
@click.argument("name", required=False)
@url_option
def start(name: str | None, url: str | None) -> None:
    """Have a hall's tournament begin or go on at once, whoever is connected."""
    arenas = directory(True, url)
    started = arenas.hall.start(arenas.find_unfinished(name)[1].id)
    print_line(f"Started {started.terms.name}.")
    _print_attendance(started)


@tournament.command()
@click.argument("name", required=False)
@url_option
def pause(name: str | None, url: str | None) -> None:
    """Have a hall's tournament begin no game until it is started again."""
    arenas = directory(True, url)
    _, found = arenas.find_unfinished(name)
    arenas.hall.pause(found.id)
    print_line(f"Paused {found.terms.name}.")


@tournament.command()
@_which
def cancel(name: str | None, stack: bool, url: str | None) -> None:
    """End a tournament for good. The deals that are complete still count."""
    arena, found = directory(stack, url).find_unfinished(name)
    arena.cancel(found.id)
    print_line(f"Cancelled {found.terms.name}.")


def _print_attendance(shown: Tournament) -> None:
    present = [it.name for it in shown.terms.entrants if it.name not in shown.absent]
    for state, names in (("connected", present), ("not connected", shown.absent)):
        if names:
            listed = ", ".join(map(printable, names))
            click.echo(f"{printable(shown.terms.name)}, {len(names)} {state}: {listed}")


def _show(result: Standings, as_json: bool, csv: Path | None, html: Path | None) -> None:
    if as_json:
        print_json(result)
    elif Path("-") not in (csv, html):
        print_standings(result)
    for what, path, text in (("CSV", csv, to_csv), ("Report", html, lambda it: to_html([it]))):
        if path == Path("-"):
            click.echo(text(result), nl=False)
        elif path is not None:
            path.write_bytes(text(result).encode())
            print_line(f"{what}: {path}", err=as_json or Path("-") in (csv, html))
