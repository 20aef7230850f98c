"""The bots that come with each game."""

from typing import Any

from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.game import Game
from parlour.messages.games import YourTurn
from parlour.registry import find_game, game_names
from parlour.turn import Bot, Turn


def house_bots(game: Game[Any]) -> dict[str, Bot]:
    return {"random": Turn.random_move, **game.bots}


def house_bot_names() -> list[str]:
    return sorted({bot for name in game_names() for bot in house_bots(find_game(name))})


def default_bot(game: Game[Any]) -> str:
    """The house bot for the seats that nobody takes."""
    return "heuristic" if "heuristic" in game.bots else "random"


def find_house_bot(game: Game[Any], name: str) -> Bot:
    bots = house_bots(game)
    if name not in bots:
        raise ParlourError(
            ErrorCode.UNKNOWN_BOT,
            f"{game.name} has no house bot '{printable(name, 40)}'; it has {', '.join(bots)}",
        )
    return bots[name]


def requested_house_bot(turn: YourTurn) -> Bot:
    """The bot that the referee named in a turn for the house."""
    return find_house_bot(find_game(turn.game), turn.house_bot or "random")
