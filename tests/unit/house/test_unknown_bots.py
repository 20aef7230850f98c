"""A house bot that does not exist cannot be named, but a stored game that seats one finishes."""

import msgspec
import pytest

from parlour import ParlourError, find_game, game_names
from parlour._embedded.table import referee_game
from parlour._house.bots import find_house_bot
from parlour._referee.journal import GameSpec


@pytest.mark.parametrize("name", game_names())
@pytest.mark.parametrize("bot", ["heuristic-1", "search-1"])
def test_naming_one_lists_those_that_exist(name, bot):
    with pytest.raises(ParlourError, match=f"{name} has no house bot '{bot}'; it has random"):
        find_house_bot(find_game(name), bot)


@pytest.mark.parametrize(
    ("game", "options"), [("dominoes", {"deals": 1}), ("holdem", {"hands": 4})]
)
def test_a_substitute_finishes_its_stored_game_and_the_record_says_so(game, options, capsys):
    bots = ["heuristic-1", "search-1?budget=9", "heuristic", "random"]
    stored = {
        "id": "a",
        "game": game,
        "options": options,
        "seating": {"seats": [{"name": f"parlour.{bot}"} for bot in bots]},
        "secret": "00",
        "started": "2026-01-01T00:00:00Z",
        "house_edition": 1,
    }
    record = referee_game(msgspec.convert(stored, GameSpec), [])
    assert (record.aborted, record.ejections, record.timed_out) == (None, [], [])
    assert [moves > 0 for moves in record.substituted] == [True, True, False, False]
    assert capsys.readouterr().err == ""
