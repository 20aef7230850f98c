from random import Random

import pytest

from parlour import CHANCE, find_game, play_out
from parlour._bots.spec import BotSpec
from parlour._embedded.table import EmbeddedTable
from parlour.messages.tables import TimeControl


def test_a_playout_follows_its_policy_and_stops_where_it_is_told():
    state = find_game("dominoes").new(deals=3)
    state.resolve(state.draw(Random))
    expected = state.copy()
    while expected.actor != CHANCE:
        expected.play(expected.legal()[-1])
    play_out(state, Random(1), policy=lambda it, _: it.legal()[-1], until=lambda it: it.actor < 0)
    assert (state.actor, state.scores()) == (CHANCE, expected.scores())


@pytest.mark.parametrize(("name", "options"), [("dominoes", {"deals": 2}), ("guillotine", {})])
def test_search_keeps_the_rules_and_repeats_with_the_seed(name, options):
    game, bots = find_game(name), list(map(BotSpec.parse, ["search?budget=20000", *["random"] * 3]))
    with EmbeddedTable(game, game.read_options(options), bots, TimeControl()) as table:
        first, second = table.play("seed"), table.play("seed")
    assert first.substituted == [0] * 4
    assert first.events == second.events
