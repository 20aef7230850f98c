"""`parlour demo`."""

import time

import click

from parlour.messages.arena import Standings
from parlour.registry import find_game, game_names
from parlour_arena.arena import run_tournament
from parlour_arena.demo import demo_tournament
from parlour_arena.report import to_html
from parlour_ops import hall
from parlour_ops.arenas import directory, workers_option
from parlour_ops.home import Home
from parlour_ops.kernels import note_missing_kernels
from parlour_ops.output import print_line
from parlour_ops.progress import ProgressBar
from parlour_ops.results import print_standings


@click.command()
@click.argument("names", metavar="[GAME]...", nargs=-1)
@click.option(
    "--seconds",
    type=click.IntRange(1, 3600),
    default=30,
    help="For how long new deals are begun, over all the games. Default: 30.",
)
@workers_option
def demo(names: tuple[str, ...], seconds: int, workers: int) -> None:
    """Have the house bots play a short tournament of every game, or of those named."""
    note_missing_kernels()
    games = [find_game(name) for name in names or game_names()]
    home = Home.from_environment()
    on_hall = hall.is_answering(home)
    click.echo("Playing on the running hall." if on_hall else "Playing embedded: no hall is up.")
    results: list[Standings] = []
    deadline = time.monotonic() + seconds
    arenas = directory(on_hall, home.operator_url() if on_hall else None, workers)
    for game in games:
        share = max(0.1, (deadline - time.monotonic()) / (len(games) - len(results)))
        with ProgressBar("games", share) as progress:
            file = demo_tournament(game, share, home.folder("."))
            results.append(run_tournament(arenas.local or arenas.hall, file, progress))
        click.echo()
        print_standings(results[-1])
    report = home.folder("reports") / "demo.html"
    home.write(report, to_html(results))
    click.echo()
    print_line(f"Report: {report}")
