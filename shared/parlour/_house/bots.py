"""The bots that come with each game."""

import inspect
import re
from functools import partial
from typing import Any, Final

from parlour._parsing.parameters import keyword_arguments, parse_parameters
from parlour._system.barred_bots import BarredBots, are_house_bots_barred, house_bots_barred
from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError, bad_bot
from parlour.game import Game
from parlour.kernel._appraisal import Searcher
from parlour.messages.games import YourTurn
from parlour.registry import find_game, game_names
from parlour.turn import Bot, Turn

MAX_FACTOR: Final = 100
"""A count such as `budget` may be raised to at most this multiple of its default."""
EASY: Final = "heuristic-easy"
LAPSES: Final = 1 / 3
"""How often the easy bot plays the default move in place of the heuristic's."""

_GROUPED_DIGITS: Final = re.compile(r"[0-9]{1,3}([,_ ][0-9]{3})+")


def house_bots(game: Game[Any]) -> dict[str, Bot]:
    bots: dict[str, Bot] = {"random": Turn.random_move, **game.bots}
    if "heuristic" in bots:
        bots.setdefault(EASY, partial(_with_lapses, bots["heuristic"]))
    return BarredBots(bots) if are_house_bots_barred() else bots


def _with_lapses(bot: Bot, turn: Turn[Any]) -> str:
    """A lapse is the cautious default move, since a random one might bid a slam or go all in."""
    return turn.default if turn.rng.random() < LAPSES else bot(turn)


def levels(game: Game[Any]) -> dict[str, str]:
    """Map each level of difficulty to a house bot."""
    bots, normal = house_bots(game), default_bot(game)
    easy, hard = EASY if EASY in bots else "random", "search" if "search" in bots else normal
    return {"easy": easy, "normal": normal, "hard": hard}


def house_bot_names() -> list[str]:
    return sorted({bot for name in game_names() for bot in house_bots(find_game(name))})


def default_bot(game: Game[Any]) -> str:
    """The house bot for the seats that nobody takes."""
    return "heuristic" if "heuristic" in game.bots else "random"


def searcher(game: Game[Any]) -> Searcher | None:
    """Return the game's `search` if it can estimate moves, which the coach needs."""
    bot = game.bots.get("search")
    return bot if isinstance(bot, Searcher) else None


def require_kernels(text: str) -> None:
    """Refuse `search` if any game's kernels are missing. Use this before the game is known."""
    if text.partition("?")[0] == "search":
        for name in game_names():
            if search := searcher(find_game(name)):
                search.require_kernels()


def find_house_bot(game: Game[Any], text: str) -> Bot:
    """Return the bot that `text` names, with its parameters. Refuse one that cannot play here."""
    bots, (name, _, parameters) = house_bots(game), text.partition("?")
    if name not in bots and are_house_bots_barred():
        raise house_bots_barred()
    if name not in bots:
        message = f"{game.name} has no house bot '{printable(name, 40)}'; it has {', '.join(bots)}"
        raise ParlourError(ErrorCode.UNKNOWN_BOT, message)
    bot = bots[name]
    if isinstance(bot, Searcher):
        bot.require_kernels()
    arguments = keyword_arguments(bot, parse_parameters(parameters), skip=1)
    for key, value in arguments.items():
        declared = inspect.signature(bot).parameters[key].default
        usual = bot.budget if isinstance(bot, Searcher) else declared
        if type(usual) is not int:
            continue
        most = MAX_FACTOR * max(1, usual)
        if isinstance(value, str) and _GROUPED_DIGITS.fullmatch(value):
            value = arguments[key] = int(re.sub(r"\D", "", value))
        if type(value) is not int or not 1 <= value <= most:
            raise bad_bot(f"{name}'s {key} is a whole number from 1 to {most:,}, in digits")
    return partial(bot, **arguments) if arguments else bot


def requested_house_bot(turn: YourTurn) -> Bot:
    """The bot that the referee named in a turn for the house."""
    return find_house_bot(find_game(turn.game), turn.house_bot or "random")
