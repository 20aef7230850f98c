"""The short tournaments of `parlour demo`."""

from pathlib import Path
from secrets import token_hex
from typing import Any, Final, NamedTuple

from parlour import Game, ParlourError
from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot, find_house_bot, house_bots
from parlour._protocol.names import house_player
from parlour.messages.arena import Entrant, Terms
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.schedule.terms import checked


class _Plan(NamedTuple):
    deals: int
    options: dict[str, Any] = {}
    players: int | None = None
    bots: tuple[str, ...] = ("heuristic", "random")


PLANS: Final = {
    "carcassonne": _Plan(12),
    "guillotine": _Plan(40),
    "holdem": _Plan(50, {"hands": 10}, players=2),
    "omaha": _Plan(50, {"hands": 10}, players=2),
    "tarot": _Plan(120, {"deals": 1}),
    "dominoes": _Plan(40, {"deals": 1}, bots=("search", "random")),
}
"""Samples that separate the bots. The slowest is last, so that a slow machine cuts only that."""


def demo_order(games: list[Game[Any]]) -> list[Game[Any]]:
    places = {name: place for place, name in enumerate(PLANS)}
    return sorted(games, key=lambda game: places.get(game.name, len(places)))


def demo_tournament(
    game: Game[Any], seconds: float, folder: Path, seed: str | None
) -> TournamentFile:
    plan = PLANS.get(game.name) or _Plan(100, bots=tuple(house_bots(game)))
    bots = list(dict.fromkeys(_playable(game, bot) for bot in plan.bots))
    terms = Terms(
        name=f"{game.name}-demo-{token_hex(2)}",  # so that it never resumes an earlier one
        game=game.name,
        players=plan.players or game.default_players,
        options=plan.options,
        entrants=[Entrant(bot, house_player(bot)) for bot in bots],
        field=house_player(default_bot(game)),
        method="rotation",
        deals=plan.deals,
        at_once=4,
        stop_after=seconds,
    )
    return TournamentFile(checked(terms), seed, list(map(BotSpec.parse, bots)), folder)


def _playable(game: Game[Any], bot: str) -> str:
    """Return this bot, or the game's default one if it needs kernels that are missing."""
    try:
        find_house_bot(game, bot)
    except ParlourError:
        return default_bot(game)
    return bot
