"""`parlour demo`."""

from typing import Final

import click

from parlour.messages.tables import TimeControl
from parlour.registry import find_game, game_names
from parlour_ops import arguments, hall
from parlour_ops.home import Home
from parlour_ops.matches import Matches
from parlour_ops.results import Tally

GAMES: Final = 4


@click.command()
def demo() -> None:
    """Have the house bots play every game."""
    home = Home.from_environment()
    on_hall = hall.is_answering(home)
    click.echo("Playing on the running hall." if on_hall else "Playing embedded: no hall is up.")
    for game in map(find_game, game_names()):
        bots = arguments.read_bots(game, ["random"], None)
        matches = Matches(game, game.options(), bots, TimeControl(), [None] * GAMES)
        tally = Tally()
        click.echo()
        if on_hall:
            hall.run(matches.play_on_hall(home.operator_url(), tally.add, guests=0, parallel=GAMES))
        else:
            matches.play_embedded(tally.add)
        tally.print()
