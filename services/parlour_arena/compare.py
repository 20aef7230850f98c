"""Playing two bots against each other until one is shown to be the stronger."""

import secrets
from typing import Any, Final

import msgspec

from parlour._bots import BotSpec
from parlour._house_bots import find_house_bot
from parlour._protocol import house_player
from parlour._text import plural
from parlour.game import Game, Options
from parlour.messages.arena import Entrant, Terms
from parlour.messages.tables import TimeControl
from parlour_arena.arena import Progress
from parlour_arena.comparison import Comparison, PairedTest
from parlour_arena.intervals import Sequential
from parlour_arena.scheduler import Scheduler
from parlour_arena.standings_text import number_format
from parlour_arena.workers import Workers

MAX_LOG_LINES: Final = 50


def comparison_terms(
    rules: Game[Any],
    bots: list[BotSpec],
    players: int | None,
    settings: Options,
    deals: int,
    time: TimeControl,
) -> Terms:
    """`bots` are A, B and the field."""
    seats = rules.read_players(players)
    rules.start(seats, settings)
    for bot in bots:
        if bot.is_house:
            find_house_bot(rules, bot.label)
    a, b, others = (
        house_player(bot.label) if bot.is_house else name
        for bot, name in zip(bots, ("A", "B", "field"), strict=True)
    )
    names = _names(*bots[:2])
    return Terms(
        name=" against ".join(names),
        game=rules.name,
        players=seats,
        options=msgspec.to_builtins(settings),
        entrants=[Entrant(names[0], a), Entrant(names[1], b)],
        field=others,
        deals=deals,
        time=time,
    )


def _names(a: BotSpec, b: BotSpec) -> tuple[str, str]:
    if a.label != b.label:
        return a.label, b.label
    return (a.text, b.text) if a.text != b.text else (f"{a.label} (A)", f"{b.label} (B)")


def compare_bots(
    terms: Terms, bots: list[BotSpec], seed: str | None, count: int, progress: Progress
) -> Comparison:
    scheduler, duel = Scheduler.create(secrets.token_hex(4), terms, seed), PairedTest(terms)
    scheduler.schedule = msgspec.structs.replace(scheduler.schedule, method="swap")
    lines_left = MAX_LOG_LINES
    with Workers(count) as workers:
        progress.show(terms.name, 0, terms.deals)
        for game in filter(None, workers.play(scheduler, bots[:2], bots[2])):
            duel.add(game.outcome)
            progress.show(terms.name, scheduler.played // 2, terms.deals)
            for line in game.log.splitlines()[:lines_left]:
                lines_left -= 1
                progress.note(line if lines_left else "(no more of the bots' output is shown)")
            if duel.verdict != "undecided":
                break
    return duel.comparison()


def verdict_text(comparison: Comparison, game: str, a: str, b: str) -> str:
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
