"""Every game that comes with Parlour passes `parlour.testing`."""

import pytest

from parlour.testing import CHECKS, check_game
from tests.support.games.playing import every_game

SLOW = "secrecy", "house-bots", "imagine", "possible-deals"


@every_game
@pytest.mark.parametrize(
    "check", [pytest.param(it, marks=[pytest.mark.long] * (it in SLOW)) for it in CHECKS]
)
def test_a_game_passes(game, check):
    assert check_game(game, checks=[check]) is None


@every_game
@pytest.mark.parametrize("check", SLOW)
def test_a_game_passes_a_slow_check_on_one_seed(game, check):
    assert check_game(game, seed=0, checks=[check]) is None
