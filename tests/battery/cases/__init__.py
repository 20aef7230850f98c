"""What the battery needs to know of each game, in a module named after it.

TABLES    the (players, options) to try. The first gives the recorded playthrough.
MISTAKES  moves that are worth trying out of place, beside those that random games make.
twin(steps, viewer, rng)
          `steps`, the outcomes of chance and the moves so far, with something changed that
          `viewer` (None for a spectator) may not know; or None if nothing is hidden now. It is
          written from the rules, without the game's `conceal` or views. It need not be legal.
          It is None for a game whose only secret is chance to come, its first event class.
"""

from importlib import import_module

import pytest

from parlour import find_game, game_names

GAMES = [find_game(name) for name in game_names()]


def case_of(game):
    return import_module(f"{__name__}.{game.name}")


every_game = pytest.mark.parametrize("game", GAMES, ids=game_names())
every_table = pytest.mark.parametrize(
    ("game", "players", "options"),
    [
        pytest.param(game, players, options, id=f"{game.name}-{number}")
        for game in GAMES
        for number, (players, options) in enumerate(case_of(game).TABLES)
    ],
)
