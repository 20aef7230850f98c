"""Every game that comes with Parlour passes `parlour.testing`."""

import pytest

from parlour.testing import CHECKS, check_game
from tests.support.games import every_game


@every_game
@pytest.mark.parametrize("check", CHECKS)
def test_a_game_passes(game, check):
    assert check_game(game, checks=[check]) is None
