"""What the hall's pages are told of the installed games."""

from typing import Any

import msgspec

from parlour import find_game, game_names
from parlour._house.bots import house_bots, levels, searcher
from parlour_web.assets import drawing_of


class GameInfo(msgspec.Struct, frozen=True):
    name: str
    drawing: str
    players: list[int]
    default_players: int
    bots: list[str]
    levels: dict[str, str]
    has_coach: bool
    contracts: list[str]
    options: dict[str, Any]
    """The JSON Schema of each option, from which the page makes a form."""


def catalogue() -> list[GameInfo]:
    offers = []
    for game in map(find_game, game_names()):
        schemas = msgspec.json.schema_components([game.options])[1]
        offers.append(
            GameInfo(
                game.name,
                drawing_of(game.name),
                list(game.players),
                game.default_players,
                list(house_bots(game)),
                levels(game),
                searcher(game) is not None,
                list(game.contracts.values()),
                schemas[game.options.__name__]["properties"],
            )
        )
    return offers
