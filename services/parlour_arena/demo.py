"""The short tournaments of `parlour demo`."""

from pathlib import Path
from secrets import token_hex
from typing import Any, Final

from parlour._bots import BotSpec
from parlour._house_bots import default_bot, house_bots
from parlour._protocol import house_player
from parlour.game import Game
from parlour.messages.arena import Entrant, Terms
from parlour_arena.terms import checked
from parlour_arena.tournament_file import TournamentFile

SHORT_GAMES: Final[dict[str, dict[str, Any]]] = {
    "dominoes": {"deals": 1},
    "holdem": {"hands": 10},
    "tarot": {"deals": 1},
}


def demo_tournament(game: Game[Any], seconds: float, folder: Path) -> TournamentFile:
    bots = list(house_bots(game))
    terms = Terms(
        name=f"demo-{token_hex(2)}",  # so that it never resumes one that was interrupted
        game=game.name,
        players=game.default_players,
        options=SHORT_GAMES.get(game.name, {}),
        entrants=[Entrant(bot, house_player(bot)) for bot in bots],
        field=house_player(default_bot(game)),
        method="rotation",
        deals=100,
        at_once=4,
        stop_after=seconds,
    )
    return TournamentFile(checked(terms), None, list(map(BotSpec.parse, bots)), folder)
