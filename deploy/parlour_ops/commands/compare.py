"""`parlour compare`."""

import click

from parlour._bots import BotSpec
from parlour._house_bots import default_bot
from parlour._options import parse_options
from parlour.messages.arena import MAX_DEALS
from parlour.registry import find_game
from parlour_arena.compare import compare_bots, comparison_terms, verdict_text
from parlour_arena.standings_text import forfeits_text
from parlour_ops import arguments
from parlour_ops.arenas import workers_option
from parlour_ops.output import print_json, print_line
from parlour_ops.progress import ProgressBar


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option("--game", required=True, help="The game to compare them at.")
@click.option(
    "--max-deals",
    type=click.IntRange(1, MAX_DEALS),
    default=1000,
    help="Give up after so many deals, each played twice. Default: 1000.",
)
@arguments.seed_option
@arguments.players_option
@arguments.options_option
@click.option("--field", metavar="SPEC", help="The bot in the other seats. Default: heuristic.")
@arguments.move_time_option
@workers_option
@arguments.json_option
def compare(
    first: str,
    second: str,
    game: str,
    max_deals: int,
    seed: int | None,
    players: int | None,
    options: tuple[str, ...],
    field: str | None,
    move_time: float | None,
    workers: int,
    as_json: bool,
) -> None:
    """Play paired deals until it is clear which of the bots A and B is stronger."""
    rules = find_game(game)
    bots = [BotSpec.parse(spec) for spec in (first, second, field or default_bot(rules))]
    terms = comparison_terms(
        rules,
        bots,
        players,
        parse_options(rules, options),
        max_deals,
        arguments.time_control(move_time),
    )
    names = [entrant.name for entrant in terms.entrants]
    with ProgressBar("deals at most") as progress:
        comparison = compare_bots(terms, bots, arguments.game_seeds(seed, 1)[0], workers, progress)
    if as_json:
        print_json(comparison)
        return
    print_line(verdict_text(comparison, rules.name, *names))
    for name, forfeits in zip(names, comparison.forfeits.values(), strict=True):
        if forfeits:
            print_line(f"{name} forfeited, at the worst score: {forfeits_text(forfeits)}.")
