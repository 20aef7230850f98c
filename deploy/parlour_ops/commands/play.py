"""`parlour play`."""

from pathlib import Path

import click

from parlour import ErrorCode, ParlourError, Record, find_game
from parlour._parsing.options import parse_options
from parlour._remote.event_loop import run_client
from parlour._text import plural
from parlour.messages.tables import MAX_GAMES
from parlour_arena.local.matches import Matches
from parlour_arena.standings.tally import Tally
from parlour_ops import arguments
from parlour_ops.files.last_ejection import remember_ejection
from parlour_ops.files.record_file import open_records
from parlour_ops.home import Home
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_json
from parlour_ops.terminal.results import print_ejections, print_tally


@click.command()
@click.argument("game")
@click.option(
    "--bot",
    "specs",
    multiple=True,
    metavar="SPEC",
    help="The next seat's bot: a house bot, a file, a folder, a zip or cmd:COMMAND. The rest "
    "get heuristic.",
)
@arguments.players_option
@click.option(
    "--games", type=click.IntRange(1, 100 * MAX_GAMES), default=1, help="How many to play."
)
@arguments.seed_option
@arguments.options_option
@arguments.move_time_option
@arguments.record_option("Add each game's record to this file.")
@arguments.sandbox_options
@arguments.json_option
@click.option("--stack", is_flag=True, help="Play on the running hall, each bot under an account.")
@click.option(
    "--parallel", type=click.IntRange(1, 2000), default=1, help="With --stack, tables at once."
)
@arguments.workers_option
def play(
    game: str,
    specs: tuple[str, ...],
    players: int | None,
    games: int,
    seed: int | None,
    options: tuple[str, ...],
    move_time: float | None,
    record: Path | None,
    sandbox: bool,
    memory: int | None,
    as_json: bool,
    stack: bool,
    parallel: int,
    workers: int,
) -> None:
    """Have bots play GAME."""
    if parallel > 1 and not stack:
        raise click.UsageError("--parallel goes with --stack")
    if sandbox and stack:
        raise click.UsageError(
            "a hall sandboxes submissions only: use `parlour submit`, or leave out --stack"
        )
    rules = find_game(game)
    matches = Matches(
        rules,
        parse_options(rules, options),
        arguments.read_bots(rules, specs, players),
        arguments.time_control(move_time),
        arguments.game_seeds(seed, games),
        arguments.sandbox_of(sandbox, memory),
    )
    note_missing_kernels()
    url = Home.from_environment().operator_url() if stack else None
    tally: Tally | None = None
    with open_records(record) as keep:

        def report(record: Record) -> None:
            nonlocal tally
            remember_ejection(record)
            if keep:
                keep(record.to_json())
            if as_json:
                keys = "id", "game", "players", "scores", "moves", "ejections", "aborted"
                summary = {key: getattr(record, key) for key in keys}
                print_json(summary | {"result": record.result()})
            else:
                print_ejections(record)
            if tally is None:
                tally = Tally(record)
            else:
                tally.add(record)

        if url:
            run_client(matches.play_on_hall(url, report, guests=len(specs), parallel=parallel))
        else:
            matches.play_embedded(report, workers)
    if tally and not as_json:
        print_tally(tally)
    if tally and tally.aborted:
        raise ParlourError(
            ErrorCode.ABORTED, f"aborted {tally.aborted:,} of {plural(games, 'game')}"
        )
