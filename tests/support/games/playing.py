"""The games that come with Parlour. Others may be installed beside them, and are left alone."""

from importlib.metadata import distribution

import pytest

from parlour import find_game
from parlour.testing import cases_of

NAMES = sorted(distribution("parlour").entry_points.select(group="parlour.games").names)
GAMES = [find_game(name) for name in NAMES]

every_game = pytest.mark.parametrize("game", GAMES, ids=NAMES)
every_table = pytest.mark.parametrize(
    ("game", "players", "options"),
    [
        pytest.param(game, players, options, id=f"{game.name}-{number}")
        for game in GAMES
        for number, (players, options) in enumerate(cases_of(game).tables)
    ],
)
