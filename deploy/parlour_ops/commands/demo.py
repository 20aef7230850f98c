"""`parlour demo`."""

import time
from secrets import token_hex
from typing import Any, Final

import click

from parlour._agents.house import default_bot, house_bots
from parlour._agents.spec import BotSpec
from parlour._names import house_player
from parlour.game import Game
from parlour.messages.arena import Entrant, Standings, Terms
from parlour.registry import find_game, game_names
from parlour_arena.terms import checked
from parlour_arena.workers import Workers
from parlour_ops import hall
from parlour_ops.home import Home
from parlour_ops.output import print_line
from parlour_ops.tournaments.choosing import workers_option
from parlour_ops.tournaments.embedded import EmbeddedArena
from parlour_ops.tournaments.file import TournamentFile
from parlour_ops.tournaments.hosted import HostedArena
from parlour_ops.tournaments.report import to_html
from parlour_ops.tournaments.standings import print_standings

SHORT_GAMES: Final[dict[str, dict[str, Any]]] = {
    "dominoes": {"deals": 1},
    "holdem": {"hands": 10},
    "tarot": {"deals": 1},
}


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
    games = [find_game(name) for name in names or game_names()]
    home = Home.from_environment()
    on_hall = hall.is_answering(home)
    click.echo("Playing on the running hall." if on_hall else "Playing embedded: no hall is up.")
    results: list[Standings] = []
    deadline = time.monotonic() + seconds
    with Workers(workers) as embedded:
        for game in games:
            share = (deadline - time.monotonic()) / (len(games) - len(results))
            file = _tournament(game, max(0.1, share), home)
            if on_hall:
                results.append(HostedArena(home.operator_url()).run(file))
            else:
                results.append(EmbeddedArena(home).run(file, embedded))
            click.echo()
            print_standings(results[-1])
    report = home.folder("reports") / "demo.html"
    home.write(report, to_html(results))
    click.echo()
    print_line(f"Report: {report}")


def _tournament(game: Game[Any], seconds: float, home: Home) -> TournamentFile:
    bots = list(house_bots(game))
    terms = Terms(
        name=f"demo-{token_hex(2)}",  # so that it never resumes one that was interrupted
        game=game.name,
        players=game.default_players,
        options=SHORT_GAMES.get(game.name, {}),
        entrants=[Entrant(bot, house_player(bot)) for bot in bots],
        field=house_player(default_bot(game)),
        method="rotation",
        deals=100,
        at_once=4,
        stop_after=seconds,
    )
    return TournamentFile(checked(terms), None, list(map(BotSpec.parse, bots)), home.folder("."))
