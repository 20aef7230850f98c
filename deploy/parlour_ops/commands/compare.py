"""`parlour compare`."""

import secrets
import shlex
from math import isfinite
from pathlib import Path
from typing import Any, Final

import click
import msgspec

from parlour import find_game
from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot
from parlour._parsing.options import parse_options
from parlour.messages.arena import MAX_DEALS
from parlour_arena.local.compare import ComparisonRun, comparison_terms
from parlour_arena.standings.comparison_text import comparison_lines
from parlour_arena.standings.game_rows import game_rows, rows_csv
from parlour_ops import arguments
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.files.record_file import open_records
from parlour_ops.home import Home
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_json, print_line
from parlour_ops.terminal.progress import ProgressBar

DEFAULT_MAX_DEALS: Final = 1000


def _margin(text: str) -> float:
    number = text.strip().replace(",", ".")
    margin = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    if not (isfinite(margin) and margin > 0):
        raise ValueError("it must be above 0")
    return margin


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option("--game", required=True, help="The game to compare them at.")
@click.option(
    "--deals",
    type=click.IntRange(1, MAX_DEALS),
    help="Play exactly so many, to measure the gap without bias.",
)
@click.option(
    "--max-deals",
    type=click.IntRange(1, MAX_DEALS),
    help="Give up after so many deals, each played twice. Default: 1000.",
)
@click.option(
    "--margin",
    type=_margin,
    metavar="X",
    help="Also stop once they are within X points a game, or a share of wins such as 5%.",
)
@arguments.seed_option
@arguments.players_option
@arguments.options_option
@click.option("--field", metavar="SPEC", help="The bot in the other seats. Default: heuristic.")
@arguments.move_time_option
@arguments.sandbox_options
@arguments.record_option("Add each game's record to this file, and resume from those that it has.")
@outputs.games_csv_option
@arguments.workers_option
@arguments.json_option
def compare(
    first: str,
    second: str,
    game: str,
    deals: int | None,
    max_deals: int | None,
    margin: float | None,
    seed: int | None,
    players: int | None,
    options: tuple[str, ...],
    field: str | None,
    move_time: float | None,
    sandbox: bool,
    memory: int | None,
    record: Path | None,
    games_csv: Path | None,
    workers: int,
    as_json: bool,
) -> None:
    """Play paired deals until it is clear which of the bots A and B is stronger."""
    if deals and max_deals:
        raise click.UsageError("give either --deals or --max-deals")
    rules, time = find_game(game), arguments.time_control(move_time)
    if margin and rules.measure == "wins" and margin >= 1:
        raise click.UsageError(
            f"in {rules.name}, --margin is a share of the games, such as 0.05 or 5%"
        )
    bots = [BotSpec.parse(spec) for spec in (first, second, field or default_bot(rules))]
    most = deals or max_deals or DEFAULT_MAX_DEALS
    terms = comparison_terms(rules, bots, players, parse_options(rules, options), most, time)
    walls = arguments.sandbox_of(sandbox, memory)
    run = ComparisonRun(terms, bots, deals is not None, margin, walls)
    outputs.require_writable({Output.GAMES: games_csv}, beside=record)
    arguments.game_seeds(seed, 0)
    note_missing_kernels()
    # The seed of an unfinished run is kept here, and not in the records, whose ids the bots see.
    home = Home.from_environment()
    seed_file = home.folder("comparisons") / run.key(str(record.resolve())) if record else None
    if seed is None:
        is_resumed = seed_file and seed_file.exists()
        seed = int(seed_file.read_text()) if seed_file and is_resumed else secrets.randbits(64)
    if seed_file:
        home.write(seed_file, str(seed))
    with open_records(record) as keep, ProgressBar("deals" if deals else "deals at most") as bar:
        try:
            result = run.play(seed, workers, bar, record, keep)
        except KeyboardInterrupt:
            if record:
                bar.note(
                    f"The finished games are in {record}. The same command goes on from there."
                )
            raise
    if seed_file:
        seed_file.unlink()
    result = msgspec.structs.replace(result, command=_command(click.get_current_context(), seed))
    if games_csv:
        rows = game_rows(run.key(str(seed)), terms, run.outcomes)
        outputs.write(games_csv, Output.GAMES, rows_csv(rows))
    if as_json:
        print_json(result)
    elif games_csv != outputs.STANDARD_OUTPUT:
        for line in comparison_lines(result, *(entrant.name for entrant in terms.entrants)):
            print_line(line)


def _command(context: click.Context, seed: int) -> str:
    """Return the command that repeats this comparison, with each option that affects the result."""
    given: dict[str, Any] = context.params | {"seed": seed}
    words = ["parlour", "compare", given["first"], given["second"]]
    if given["sandbox"]:
        words.append("--sandbox")
    names = "game", "players", "field", "deals", "max_deals", "margin", "move_time", "memory"
    for name in (*names, "seed"):
        if given[name] is not None:
            words += [f"--{name.replace('_', '-')}", str(given[name])]
    for option in given["options"]:
        words += ["--option", option]
    return shlex.join(words)
