"""`parlour leaderboard`."""

from collections.abc import AsyncIterator

import click

from parlour import find_game, game_names
from parlour.client import Session
from parlour.messages.results import Stats
from parlour_ops import arguments, hall
from parlour_ops.terminal.commentary import STATS_HEADINGS, stats_cells
from parlour_ops.terminal.output import print_json, print_line, print_table


@click.command()
@click.argument("game", required=False)
@click.option("--top", type=click.IntRange(1), help="Only down to this ranking.")
@arguments.json_option
@hall.url_option
def leaderboard(game: str | None, top: int | None, as_json: bool, url: str) -> None:
    """Rank the players of GAME, or of every game, by their rated games on the hall."""
    games = [find_game(game).name] if game else game_names()

    async def leaders(session: Session) -> AsyncIterator[Stats]:
        for name in games:
            async for stats in session.leaderboard(name):
                if top and (stats.ranking or 0) > top:
                    break
                yield stats

    ranked = hall.collect(url, leaders)
    if as_json:
        print_json(*ranked)
    elif ranked:
        rows = ([stats.game, stats.player, *stats_cells(stats)] for stats in ranked)
        print_table(["Game", "Player", *STATS_HEADINGS], rows)
    else:
        print_line("No rated game has been played yet.")
