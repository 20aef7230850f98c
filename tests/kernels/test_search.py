"""The kernels' search: legal at any table, blind to hidden cards, and better with more budget."""

from array import array
from math import inf, isfinite
from statistics import fmean, stdev

import numpy as np
import pytest

from parlour import CHANCE, OVER
from parlour.kernel import _kernel
from parlour.kernel._search import weights_of
from tests.support.games.kernels import Pair, random_pair


def appraise(pair, state, budget, include=(), seed=1):
    return _kernel.appraise(state, weights_of(pair.encoding.package), seed, budget, include)


def decisions(name, games, share):
    """Of games played at random, which no strategy would ever reach."""
    for seed in range(games):
        pair, rng = random_pair(name, seed)
        for is_between_moves in pair.play(rng):
            if is_between_moves and rng.random() < share:
                yield pair, rng


def random_actions(state, rng):
    state, actions = state.copy(), []
    while not actions or not state.step(actions[-1]):
        actions.append(rng.choice(state.legal()))
    return actions


TABLES = [("carcassonne", 2, 0.1), ("dominoes", 20, 1), ("guillotine", 1, 1), ("tarot", 25, 0.5)]


@pytest.mark.parametrize(("name", "games", "share"), TABLES)
def test_it_lists_distinct_legal_moves_and_the_one_that_is_asked_for(name, games, share):
    for pair, rng in decisions(name, games, share):
        wanted = random_actions(pair.kernel, rng)
        found = appraise(pair, pair.kernel, 30 if name == "carcassonne" else 1000, tuple(wanted))
        moves = [frozenset(actions) for actions, _, _ in found]
        assert len(set(moves)) == len(moves)
        assert frozenset(wanted) in moves
        for actions, value, error in found:
            state = pair.kernel.copy()
            assert [*map(state.step, actions)] == [False] * (len(actions) - 1) + [True]
            assert isfinite(value)
            assert error >= 0


@pytest.mark.parametrize(("name", "games", "share"), TABLES[1:])
def test_it_thinks_the_same_wherever_the_hidden_cards_lie(name, games, share):
    for pair, rng in decisions(name, games, share / 2):
        twin = pair.kernel.copy()
        twin.redeal(twin.actor, rng.getrandbits(64))
        assert appraise(pair, twin, 1000) == appraise(pair, pair.kernel, 1000)


@pytest.fixture
def pair():
    pair = Pair("dominoes", deals=1)
    pair.kernel.settle(1)
    return pair


def test_an_error_is_the_spread_of_the_estimate_from_seed_to_seed(pair):
    def gap(seed):
        found = appraise(pair, pair.kernel, 3000, (other,), seed)
        values = {actions[0]: (value, error) for actions, value, error in found}
        if found[0][0] == [best]:
            yield values[other][0] - values[best][0], values[other][1]

    [best], *_, [other] = (actions for actions, _, _ in appraise(pair, pair.kernel, 1))
    gaps, errors = zip(*(it for seed in range(200) for it in gap(seed)), strict=True)
    assert len(gaps) > 100
    assert fmean(errors) == pytest.approx(stdev(gaps), rel=0.25)


def test_with_no_budget_for_a_playout_it_says_that_it_cannot_tell(pair):
    assert {error for _, _, error in appraise(pair, pair.kernel, 1)[1:]} == {inf}


def lead(pair, seed, budget):
    """Of one seat, over others that never search."""
    state, seat = pair.kernel.copy(), seed % 4
    while state.actor != OVER:
        if state.actor == CHANCE:
            state.settle(seed)
        else:
            state.step(appraise(pair, state, budget if state.actor == seat else 1)[0][0][0])
    return fmean(state.scores()) - state.scores()[seat]


@pytest.mark.long
def test_more_budget_plays_better():
    pair = Pair("dominoes", deals=1)
    gains = [lead(pair, seed, 30_000) - lead(pair, seed, 300) for seed in range(10_000, 13_000)]
    assert fmean(gains) > 3 * stdev(gains) / len(gains) ** 0.5


@pytest.mark.parametrize(
    ("place", "argument", "message"),
    [
        (0, "dominoes", "a KernelState is needed"),
        (0, Pair("dominoes").kernel, "no seat is to move"),
        (0, Pair("holdem").kernel, "no strategy"),
        (1, array("f", [0] * 10), "the weights must be"),
        (3, 0, "the budget must be"),
        (4, (32,), "not legal"),
        (4, (-1,), "an action must be"),
        (4, [0], "must be tuple"),
    ],
)
def test_a_bad_argument_is_refused(pair, place, argument, message):
    arguments = [pair.kernel, weights_of("parlour_dominoes.kernel"), 1, 100, ()]
    arguments[place] = argument
    with pytest.raises((TypeError, ValueError), match=message):
        _kernel.appraise(*arguments)


def test_a_move_to_include_is_one_whole_move():
    pair = Pair("tarot", 4, taker=0)
    state = pair.kernel
    state.settle(1)
    for _ in range(4):
        state.step(pair.encoding.actions.index("no-slam"))
    with pytest.raises(ValueError, match="not whole"):
        appraise(pair, state, 1, tuple(state.legal()[:5]))
    with pytest.raises(ValueError, match="not legal"):
        appraise(pair, state, 1, tuple(state.legal()[:7]))


def test_a_gradient_has_a_number_for_each_weight(pair):
    weights = weights_of("parlour_dominoes.kernel")
    with pytest.raises(ValueError, match="the gradient must be"):
        _kernel.practise(pair.kernel, weights, 1, 1, False, np.zeros(3, np.float32))


def test_looking_ahead_beats_the_first_glance_at_carcassonne():
    pair, leads = Pair("carcassonne", 2), []
    for seed in range(40):
        state, seat = pair.kernel.copy(), seed % 2
        while state.actor != OVER:
            if state.actor == CHANCE:
                state.settle(seed)
            else:
                state.step(appraise(pair, state, 12 if state.actor == seat else 1)[0][0][0])
        leads.append(state.scores()[seat] - state.scores()[1 - seat])
    assert fmean(leads) > 2 * stdev(leads) / len(leads) ** 0.5


def test_tarots_last_cards_are_valued_at_the_score_that_they_bring():
    """Earlier cards are valued with a smoothed prize, which must be gone by the end."""
    checked = 0
    for seed in range(30):
        pair = Pair("tarot", 4, deals=1, taker=0)
        state = pair.kernel
        state.settle(seed)
        states = []
        while state.actor != OVER:
            states.append(state.copy())
            for action in appraise(pair, state, 1)[0][0]:
                state.step(action)
        # The last card of the last trick but one
        last = states[-5]
        for [card], value, _ in appraise(pair, last, 2000) if len(last.legal()) > 1 else ():
            scores = []
            for deal in range(60):
                ended = last.copy()
                ended.redeal(last.actor, deal)
                ended.step(card)
                while ended.actor != OVER:
                    ended.step(ended.legal()[0])
                scores.append(ended.scores()[last.actor])
            if len(set(scores)) == 1 and value:
                assert value == pytest.approx(scores[0])
                checked += 1
    assert checked >= 3
