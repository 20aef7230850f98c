"""`parlour demo`."""

import shlex
import shutil
import sysconfig
import time
from typing import Final

import click

from parlour import Record, find_game, game_names
from parlour.messages.arena import Standings
from parlour_arena.arena import run_tournament
from parlour_arena.local.demo import demo_order, demo_tournament
from parlour_arena.standings.report import to_html
from parlour_ops import hall
from parlour_ops.arenas import directory
from parlour_ops.arguments import workers_option
from parlour_ops.home import Home
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_line, print_table
from parlour_ops.terminal.progress import ProgressBar
from parlour_web.pages.replay import write_replay

HEADINGS: Final = ["Game", "Deals>", "Ahead", "Score>", "Behind", "Score>", "Just luck?"]
NEXT_STEPS: Final = """
What to try next:
  parlour bot new mybot.py                             # write a bot of your own
  parlour compare mybot.py heuristic --game dominoes   # see how strong it is
  parlour up --install                                 # open a hall, and play in the browser"""


class _QuietBar(ProgressBar):
    def note(self, text: str) -> None:
        """A tournament's notes are advice for whoever wrote its file, and here nobody did."""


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
    where = "on the running hall" if on_hall else "with no server"
    print_line(f"Two of Parlour's own bots play each game, {where}. Both get the same deals.")
    results: list[Standings] = []
    deadline = time.monotonic() + seconds
    arenas = directory(on_hall, home.operator_url() if on_hall else None, {}, workers)
    records: list[bytes] = []
    seed = None if on_hall else "1"  # a hall rates only the games whose deals are secret
    for game in games:
        left = max(0.1, deadline - time.monotonic())
        with _QuietBar("games", left) as progress:
            file, keep = demo_tournament(game, left, home.folder("."), seed), records.append
            arena = arenas.local or arenas.hall
            results.append(run_tournament(arena, file, progress, None if records else keep))
    reports = home.folder("reports")
    report, replay = reports / "demo.html", reports / "demo-replay.html"
    home.write(report, to_html(results))
    write_replay(Record.from_json(records[0]), replay, None, False)
    click.echo()
    print_table(HEADINGS, map(_row, results))
    print_line("A score is the mean for one game.")
    click.echo()
    print_line(f"Watch one of the games: {replay}")
    print_line(f"See all the figures:    {report}")
    click.echo(NEXT_STEPS)
    if not shutil.which("parlour"):
        folder = shlex.quote(sysconfig.get_path("scripts"))
        print_line(f'First put `parlour` on your PATH: export PATH={folder}:"$PATH"')


def _row(standings: Standings) -> list[str]:
    game = standings.tournament.terms.game + (" (lowest wins)" if standings.lowest_wins else "")
    places = [[row.name, f"{row.score:z,.1f}"] for row in standings.rows] + [["", ""]] * 2
    is_clear = bool(standings.rows) and standings.rows[0].apart
    return [game, f"{standings.deals:,}", *places[0], *places[1], "no" if is_clear else "maybe"]
