"""The arguments that several commands share, most of which describe a table."""

import os
from collections.abc import Callable, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, Final, TypeVar

import click

from parlour import ErrorCode, Game, ParlourError
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot
from parlour.messages.tables import MAX_SECONDS, TimeControl

BANK_IN_MOVES: Final = 5
FILE: Final = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE: Final = click.Path(exists=True, dir_okay=False, path_type=Path)

Command = TypeVar("Command", bound=Callable[..., Any])

workers_option = click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    envvar="PARLOUR_WORKERS",
    default=getattr(os, "process_cpu_count", os.cpu_count)() or 1,
    help="How many cores to use, where no hall does the work. Default: all.",
)
players_option = click.option("--players", type=int, help="How many seats the table has.")
options_option = click.option(
    "--option", "options", multiple=True, metavar="KEY=VALUE", help="One of the game's options."
)
move_time_option = click.option(
    "--move-time",
    type=click.FloatRange(0.01, MAX_SECONDS / BANK_IN_MOVES),
    metavar="SECONDS",
    help=f"For each move, with a bank of {BANK_IN_MOVES} times as much. Default: 2.",
)
seed_option = click.option("--seed", type=int, help="Makes the deals, and the bots' luck, repeat.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def record_option(help_text: str) -> Callable[[Command], Command]:
    return click.option("--record", type=FILE, help=help_text)


def sandbox_options(command: Command) -> Command:
    sandbox = click.option(
        "--sandbox", is_flag=True, help="Run each bot in a sandbox, or refuse to play."
    )
    memory = click.option(
        "--memory",
        type=click.IntRange(64, 65_536),
        metavar="MB",
        help="For a sandboxed bot. Default: 512.",
    )
    return sandbox(memory(command))


def sandbox_of(is_wanted: bool, memory: int | None) -> Sandbox | None:
    if memory and not is_wanted:
        raise click.UsageError("--memory goes with --sandbox")
    return Sandbox.require(Limits(memory_mb=memory) if memory else None) if is_wanted else None


def read_bots(game: Game[Any], specs: Sequence[str], players: int | None) -> list[BotSpec]:
    """Return a bot for every seat. Without `--players`, the table grows to fit the named bots."""
    if players is None:
        players = min(max(game.default_players, len(specs)), game.players[-1])
    if len(specs) > game.read_players(players):
        raise ParlourError(
            ErrorCode.BAD_PLAYERS, f"{len(specs)} bots do not fit in {players} seats"
        )
    return [BotSpec.parse(spec) for spec in [*specs, *[default_bot(game)] * (players - len(specs))]]


def time_control(move_time: float | None) -> TimeControl:
    if move_time is None:
        return TimeControl()
    if not isfinite(move_time):
        raise ParlourError(ErrorCode.BAD_TIME, "--move-time must be a number of seconds")
    return TimeControl(move=move_time, bank=BANK_IN_MOVES * move_time)


def game_seeds(seed: int | None, games: int) -> list[str | None]:
    if seed is not None and abs(seed) >= 10**40:
        raise ParlourError(ErrorCode.BAD_SEED, "a seed has at most 40 digits")
    return [None if seed is None else f"{seed}/{number}" for number in range(games)]
