"""`parlour tournament`."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import click

from parlour._text import printable
from parlour.messages.arena import Standings, Tournament
from parlour_arena.arena import Arena, run_tournament
from parlour_arena.directory import Directory
from parlour_arena.standings.game_rows import rows_csv
from parlour_arena.standings.report import standings_csv, to_html
from parlour_ops import arguments
from parlour_ops.arenas import directory_options
from parlour_ops.commands import grading
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.files.record_file import open_records
from parlour_ops.home import Home
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.progress import ProgressBar
from parlour_ops.terminal.results import print_standings

MAX_PAIRS_SHOWN: Final = 15


def _forms(command: Callable[..., None]) -> Callable[..., None]:
    csv = click.option(
        "--csv", type=outputs.FILE, help="Write the standings as CSV; - prints them."
    )
    html = click.option("--html", type=outputs.FILE, help="Write the report to this file.")
    pairs = click.option(
        "--pairs", is_flag=True, help="Print every pair, however many entrants there are."
    )
    return arguments.json_option(csv(html(outputs.games_csv_option(pairs(command)))))


def _require_writable(forms: dict[str, Any], record: Path | None = None) -> None:
    paths = {Output.STANDINGS: "csv", Output.REPORT: "html", Output.GAMES: "games_csv"}
    outputs.require_writable({kind: forms[name] for kind, name in paths.items()}, beside=record)


@click.group()
def tournament() -> None:
    """Run tournaments, and show their standings.

    NAME is a tournament's name, its id or its file.
    """


@tournament.command()
@click.argument("path", metavar="FILE.toml", type=arguments.FILE)
@directory_options
@arguments.workers_option
@arguments.record_option("Add each game's record to this file.")
@click.option("--seed", help="Instead of the file's, to repeat an earlier result.")
@_forms
def run(path: Path, arenas: Directory, record: Path | None, seed: str | None, **forms: Any) -> None:
    """Play the tournament that a file describes, or resume it."""
    arena, file, notes = arenas.read(path)
    for note in notes:
        print_line(note, err=True)
    file = file if seed is None else replace(file, seed=seed.strip()[:64])
    _require_writable(forms, record)
    note_missing_kernels()
    with open_records(record) as keep, ProgressBar("games", file.terms.stop_after) as progress:
        result = run_tournament(arena, file, progress, keep)
    stem = re.sub(r"[^A-Za-z0-9]+", "-", f"{file.terms.name[:40]} {result.tournament.id}")
    forms["html"] = forms["html"] or Home.from_environment().folder("reports") / f"{stem}.html"
    show_standings(arena, result, **forms)


@tournament.command()
@click.argument("name", required=False)
@directory_options
@arguments.json_option
def status(name: str | None, arenas: Directory, as_json: bool) -> None:
    """List the tournaments, or show one; and who is connected for it."""
    found = arenas.all() if name is None else arenas.matching(name)
    if as_json:
        print_json([each for _, each in found] if name is None else found[0][1])
        return
    rows = []
    for arena, shown in found:
        games = f"{shown.played}/{shown.games}"
        rows.append(
            [
                shown.id,
                shown.terms.name,
                shown.terms.game,
                shown.course or arena.place,
                shown.state,
                games,
            ]
        )
    print_table(["Id", "Name", "Game", "Where", "State", "Games>"], rows)
    for arena, each in found:
        if arena.place == "hall" and not each.has_ended and each.terms.method != "alone":
            _print_attendance(each)


@tournament.command()
@click.argument("name", required=False)
@directory_options
@click.option("--first", is_flag=True, help="As they were before any rerun or void game.")
@_forms
def standings(name: str | None, first: bool, arenas: Directory, **forms: Any) -> None:
    """Show the standings so far, by default of the latest tournament."""
    arena, found = arenas.find(name)
    _require_writable(forms)
    show_standings(arena, arena.standings(found.id, first=first), **forms)


@tournament.command()
@click.argument("name", required=False)
@directory_options
def start(name: str | None, arenas: Directory) -> None:
    """Have a hall's tournament begin or go on at once, whoever is connected."""
    arenas.local = None
    started = arenas.hall.start(arenas.find_unfinished(name)[1].id)
    print_line(f"Started {started.terms.name}.")
    _print_attendance(started)


@tournament.command()
@click.argument("name", required=False)
@directory_options
def pause(name: str | None, arenas: Directory) -> None:
    """Have a hall's tournament begin no game until it is started again."""
    arenas.local = None
    _, found = arenas.find_unfinished(name)
    arenas.hall.pause(found.id)
    print_line(f"Paused {found.terms.name}.")


@tournament.command()
@click.argument("name", required=False)
@directory_options
def cancel(name: str | None, arenas: Directory) -> None:
    """End a tournament for good. The deals that are complete still count."""
    arena, found = arenas.find_unfinished(name)
    arena.cancel(found.id)
    print_line(f"Cancelled {found.terms.name}.")


for command in (grading.grades, grading.rerun, grading.void):
    tournament.add_command(command)


def _print_attendance(shown: Tournament) -> None:
    entrants = (entrant.name for entrant in shown.terms.entrants)
    present = [name for name in entrants if name not in shown.absent and name not in shown.hand_ins]
    for state, names in (("connected", present), ("not connected", shown.absent)):
        if names:
            listed = ", ".join(map(printable, names))
            click.echo(f"{printable(shown.terms.name)}, {len(names)} {state}: {listed}")


def show_standings(
    arena: Arena,
    result: Standings,
    *,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
    games_csv: Path | None,
    pairs: bool,
) -> None:
    is_piped = outputs.STANDARD_OUTPUT in (csv, html, games_csv)
    if as_json:
        print_json(result)
    elif not is_piped:
        print_standings(result, with_pairs=pairs or len(result.pairs) <= MAX_PAIRS_SHOWN)
    forms: tuple[tuple[str, Output, Path | None, Callable[[], str]], ...] = (
        ("CSV", Output.STANDINGS, csv, lambda: standings_csv(result)),
        ("Games", Output.GAMES, games_csv, lambda: rows_csv(arena.game_rows(result))),
        ("Report", Output.REPORT, html, lambda: to_html([result])),
    )
    for what, kind, path, text in forms:
        if path is not None:
            outputs.write(path, kind, text())
        if path not in (None, outputs.STANDARD_OUTPUT):
            print_line(f"{what}: {path}", err=as_json or is_piped)
