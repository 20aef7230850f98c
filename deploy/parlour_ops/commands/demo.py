"""`parlour demo`."""

import time

import click

from parlour import Record, find_game, game_names
from parlour.messages.arena import Standings
from parlour_arena.arena import run_tournament
from parlour_arena.local.demo import demo_order, demo_tournament
from parlour_arena.standings.report import to_html
from parlour_ops import hall
from parlour_ops.arenas import directory, workers_option
from parlour_ops.home import Home
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_line
from parlour_ops.terminal.progress import ProgressBar
from parlour_ops.terminal.results import print_standings
from parlour_web.pages.replay import write_replay


@click.command()
@click.argument("names", metavar="[GAME]...", nargs=-1)
@click.option(
    "--seconds",
    type=click.IntRange(1, 3600),
    default=50,
    help="Begin no deal after so many seconds, over all the games. Default: 50.",
)
@workers_option
def demo(names: tuple[str, ...], seconds: int, workers: int) -> None:
    """Have the house bots play a short tournament of every game, or of those named."""
    games = demo_order([find_game(name) for name in names or game_names()])
    note_missing_kernels()
    home = Home.from_environment()
    on_hall = hall.is_answering(home)
    click.echo("Playing on the running hall." if on_hall else "Playing embedded: no hall is up.")
    results: list[Standings] = []
    deadline = time.monotonic() + seconds
    arenas = directory(on_hall, home.operator_url() if on_hall else None, {}, workers)
    records: list[bytes] = []
    seed = None if on_hall else "1"  # a hall rates only the games whose deals are secret
    for game in games:
        left = max(0.1, deadline - time.monotonic())
        with ProgressBar("games", left) as progress:
            file, keep = demo_tournament(game, left, home.folder("."), seed), records.append
            arena = arenas.local or arenas.hall
            results.append(run_tournament(arena, file, progress, None if records else keep))
        click.echo()
        print_standings(results[-1])
    reports = home.folder("reports")
    report, replay = reports / "demo.html", reports / "demo-replay.html"
    home.write(report, to_html(results))
    write_replay(Record.from_json(records[0]), replay, None, False)
    click.echo()
    print_line(f"Replay: {replay}")
    print_line(f"Report: {report}")
