from random import Random
from statistics import fmean, stdev
from types import SimpleNamespace

import msgspec
import pytest

from parlour import CHANCE, OVER, random_move
from parlour.luck import luck_from
from parlour_poker.holdem import HOLDEM
from tests.unit.holdem.notation import Felt, random_table

pytestmark = pytest.mark.timeout(900)

BOTS = {"random": lambda turn: random_move(turn.legal, turn.rng), **HOLDEM.bots}


def ask(bot, state, view, rng):
    legal = state.legal()
    moves = [move for move in legal if isinstance(move, str)]
    return BOTS[bot](SimpleNamespace(view=view, legal=legal, moves=moves, rng=rng))


def answer(bot, felt, seed=0):
    return ask(bot, felt.state, felt.view(felt.state.actor), Random(seed))


def scores(bots, state, seed):
    views = [HOLDEM.observe(len(bots), state.options, seat) for seat in range(len(bots))]
    rng = Random(seed)
    while (seat := state.actor) != OVER:
        if seat == CHANCE:
            events = state.resolve(state.draw(luck_from(str(seed))))
        else:
            events = state.play(ask(bots[seat], state, views[seat], rng))
        for view in views:
            for event in events:
                view.see(HOLDEM.conceal(event, view.seat))
    return state.scores()


@pytest.mark.parametrize("bot", ["heuristic", "search"])
def test_a_bot_raises_aces_calls_an_all_in_with_them_and_folds_rags_to_it(bot):
    assert answer(bot, Felt([200, 200], "7c2d AsAh")).startswith("raise")
    assert answer(bot, Felt([200, 200], "AsAh 7c2d").play("raise 200")) == "call"
    assert answer(bot, Felt([200, 200], "7c2d AsAh").play("raise 200")) == "fold"


def test_search_believes_a_huge_bet_that_heuristic_calls():
    felt = Felt([200, 200], "Kd9c AsAh").play("raise 200")
    assert (answer("heuristic", felt), answer("search", felt)) == ("call", "fold")


def test_search_repeats_with_its_seed_and_leaves_the_view_alone():
    felt = Felt([200] * 3).play("raise 6, call, call, check")
    view = felt.view(1)
    before = msgspec.json.encode([view, view.imagine(Random(0)).hand])
    assert ask("search", felt.state, view, Random(3)) == answer("search", felt, seed=3)
    assert msgspec.json.encode([view, view.imagine(Random(0)).hand]) == before


@pytest.mark.parametrize("tables", [8, pytest.param(150, marks=pytest.mark.long)])
def test_search_keeps_the_rules_at_awkward_tables(tables):
    for seed in range(tables):
        state = random_table(Random(seed), hands=2)
        bots = ["search", "random", "heuristic"] * 3
        assert sum(scores(bots[: len(state.stacks)], state, seed)) == 0


@pytest.mark.parametrize(
    ("strong", "weak", "deals"),
    [
        ("heuristic", "random", 400),
        pytest.param("search", "heuristic", 400, marks=pytest.mark.long),
    ],
)
def test_each_bot_beats_the_one_below_it_on_paired_deals(strong, weak, deals):
    gains = [
        scores([strong, weak], HOLDEM.new(2, hands=1), seed)[0]
        + scores([weak, strong], HOLDEM.new(2, hands=1), seed)[1]
        for seed in range(deals)
    ]
    assert fmean(gains) > 3 * stdev(gains) / deals**0.5
