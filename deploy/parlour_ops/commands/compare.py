"""`parlour compare`."""

import secrets
from typing import Final

import click
import msgspec

from parlour._agents.house import default_bot, find_house_bot
from parlour._agents.spec import BotSpec
from parlour._names import house_player
from parlour.messages.arena import MAX_DEALS, Entrant, Terms
from parlour.registry import find_game
from parlour_arena.duel import Comparison, Duel
from parlour_arena.intervals import Sequential
from parlour_arena.scheduler import Scheduler
from parlour_arena.workers import Workers
from parlour_ops import arguments
from parlour_ops.output import plural, print_json, print_line
from parlour_ops.tournaments.choosing import workers_option
from parlour_ops.tournaments.progress import progress_bar
from parlour_ops.tournaments.standings import forfeits_text, number_format

MAX_LOG_LINES: Final = 50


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
    seats, settings = rules.read_players(players), arguments.read_options(rules, options)
    rules.start(seats, settings)
    for bot in bots:
        if bot.is_house:
            find_house_bot(rules, bot.label)
    a, b, others = (
        house_player(bot.label) if bot.is_house else name
        for bot, name in zip(bots, ("A", "B", "field"), strict=True)
    )
    names = _names(*bots[:2])
    terms = Terms(
        name=" against ".join(names),
        game=rules.name,
        players=seats,
        options=msgspec.to_builtins(settings),
        entrants=[Entrant(names[0], a), Entrant(names[1], b)],
        field=others,
        deals=max_deals,
        time=arguments.time_control(move_time),
    )
    comparison = _play(terms, bots, arguments.game_seeds(seed, 1)[0], workers)
    if as_json:
        print_json(comparison)
        return
    print_line(_verdict(comparison, rules.name, *names))
    for name, forfeits in zip(names, comparison.forfeits.values(), strict=True):
        if forfeits:
            print_line(f"{name} forfeited, at the worst score: {forfeits_text(forfeits)}.")


def _names(a: BotSpec, b: BotSpec) -> tuple[str, str]:
    if a.label != b.label:
        return a.label, b.label
    return (a.text, b.text) if a.text != b.text else (f"{a.label} (A)", f"{b.label} (B)")


def _play(terms: Terms, bots: list[BotSpec], seed: str | None, count: int) -> Comparison:
    scheduler, duel = Scheduler.create(secrets.token_hex(4), terms, seed), Duel(terms)
    scheduler.schedule = msgspec.structs.replace(scheduler.schedule, method="swap")
    lines_left = MAX_LOG_LINES
    with Workers(count) as workers, progress_bar("deals at most") as show:
        show(terms.name, 0, terms.deals)
        for game in filter(None, workers.play(scheduler, bots[:2], bots[2])):
            duel.add(game.outcome)
            show(terms.name, scheduler.played // 2, terms.deals)
            for line in game.log.splitlines()[:lines_left]:
                lines_left -= 1
                print_line(
                    line if lines_left else "(no more of the bots' output is shown)", err=True
                )
            if duel.verdict != "undecided":
                break
    return duel.comparison()


def _verdict(comparison: Comparison, game: str, a: str, b: str) -> str:
    difference, deals = comparison.difference, plural(comparison.deals, "deal")
    if comparison.interval is None:
        return f"Undecided after {deals}: a verdict takes at least {Sequential.WARM_UP}."
    low, high = comparison.interval
    if difference < 0:
        a, b, difference, low, high = b, a, -difference, -high, -low
    # The end that is next to zero must not be shown as zero.
    shown = number_format(comparison.measure, min((high - low) / 2, 10 * abs(low)), signed=False)
    unit = "of the games" if comparison.measure == "wins" else "points a game"
    lead = f"by {shown(difference)} {unit} (95 % interval {shown(low)} to {shown(high)})"
    if comparison.verdict != "undecided":
        return f"{a} is stronger than {b} at {game}, {lead}, after {deals}."
    if low == high:
        return f"Undecided after {deals}: {a} and {b} did exactly as well on each."
    return f"Undecided after {deals}: {a} leads {b} {lead}, which may be luck."
