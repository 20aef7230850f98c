"""The arguments with which several commands describe a table."""

from collections.abc import Sequence
from math import isfinite
from typing import Any, Final

import click
import msgspec

from parlour._agents.house import default_bot
from parlour._agents.spec import BotSpec
from parlour.errors import ParlourError
from parlour.game import Game, Options
from parlour.messages.tables import MAX_SECONDS, TimeControl

BANK_IN_MOVES: Final = 5
_WORDS: Final = {"yes": True, "on": True, "no": False, "off": False}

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


def read_options(game: Game[Any], pairs: Sequence[str]) -> Options:
    values: dict[str, object] = {}
    for pair in pairs:
        key, equals, text = (part.strip() for part in pair.partition("="))
        key = key.lower().replace("-", "_")
        if not equals:
            raise ParlourError("bad-option", f"write an option as KEY=VALUE, not '{pair}'")
        if key in values:
            raise ParlourError("bad-option", f"the option {key} is given twice")
        values[key] = _option_value(game, key, text)
    options: Options = game.read_options(values)
    return options


def _option_value(game: Game[Any], key: str, text: str) -> object:
    default = getattr(game.options(), key, None)
    if isinstance(default, bool):
        return _WORDS.get(text.lower(), text)
    if text.startswith(("[", "{")):
        try:
            return msgspec.json.decode(text)
        except (ValueError, RecursionError) as error:
            raise ParlourError("bad-option", f"the option {key} is not JSON: {error}") from None
    return text.lower() if isinstance(default, str) else text


def read_bots(game: Game[Any], specs: Sequence[str], players: int | None) -> list[BotSpec]:
    """A bot for every seat. Without `--players`, the table grows to hold those that are named."""
    if players is None:
        players = min(max(game.default_players, len(specs)), game.players[-1])
    if len(specs) > game.read_players(players):
        raise ParlourError("bad-players", f"{len(specs)} bots do not fit in {players} seats")
    return [BotSpec.parse(spec) for spec in [*specs, *[default_bot(game)] * (players - len(specs))]]


def time_control(move_time: float | None) -> TimeControl:
    if move_time is None:
        return TimeControl()
    if not isfinite(move_time):
        raise ParlourError("bad-time", "--move-time must be a number of seconds")
    return TimeControl(move=move_time, bank=BANK_IN_MOVES * move_time)


def game_seeds(seed: int | None, games: int) -> list[str | None]:
    if seed is not None and abs(seed) >= 10**40:
        raise ParlourError("bad-seed", "a seed has at most 40 digits")
    return [None if seed is None else f"{seed}/{number}" for number in range(games)]
