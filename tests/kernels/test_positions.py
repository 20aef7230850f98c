"""A kernel's state for a search of one's own, and the values that `search` gives its actions."""

import copy
import pickle
import runpy
from functools import partial
from random import Random

import numpy as np
import pytest

from parlour import OVER, ParlourError, envs, find_game, random_move
from parlour.envs._opponents import OpenTable
from parlour.envs._task import Task
from parlour.kernel._compiled import Compiled
from tests.support.games.playing import NAMES
from tests.support.shell import EXAMPLES

every_name = pytest.mark.parametrize("name", NAMES)
OPTIONS = {
    "carcassonne": {"farmers": False},
    "dominoes": {"deals": 2, "ace_run": False},
    "holdem": {"hands": 3, "big_blind": 5},
    "omaha": {"hands": 3},
    "tarot": {"deals": 1, "taker": 2, "split": "equal"},
}


def played(state, rng, count):
    for _ in range(count):
        if state.actor != OVER:
            state.step(rng.choice(state.legal()[:3]))
    return state


def turns(name, count, **options):
    table, rng = OpenTable(Task.read(name, None, OPTIONS.get(name, {}) | options), {}, 1), Random(1)
    while (count := count - 1) >= 0 and (turn := table.next_turn()):
        yield turn
        table.play(random_move(turn.legal, rng))


@every_name
def test_a_copy_and_a_pickle_play_on_alike_and_leave_the_original(name):
    state = played(envs.state(name, seed=1, **OPTIONS.get(name, {})), Random(1), 5)
    key, twins = (
        state.key(0),
        [state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))],
    )
    ends = [played(twin, Random(2), 2000) for twin in twins]
    assert state.key(0) == key
    assert all(
        (end.actor, end.legal(), end.returns()) == (OVER, [], ends[0].returns()) for end in ends
    )
    assert any(ends[0].returns())
    assert ends[0].playouts(3, seat=0) == ends[0].returns()


def test_seats_are_numbered_alike_in_every_method():
    state = envs.state("holdem", 3, seed=1, hands=1, dealer=1, stack=[10, 20, 30])
    assert state.actor == 1
    chips = [state.encoding.split(state.observe(seat))["stacks"][0] for seat in range(3)]
    assert chips == [4, 10, 14.5]
    state.step(0)
    state.step(0)
    assert state.returns() == [0.5, 0, -0.5]


@pytest.mark.parametrize("name", [name for name in NAMES if name != "carcassonne"])
def test_a_redeal_keeps_the_seats_key_and_changes_the_others(name):
    rng = Random(1)
    for seed in range(20):
        state = played(envs.state(name, seed=seed), rng, seed)
        seats = range(len(state.returns()))
        seat, twin = rng.choice(seats), state.copy()
        twin.redeal(seat, seed)
        assert [each for each in seats if twin.key(each) == state.key(each)] == [seat]


@pytest.mark.parametrize(("name", "field"), [("carcassonne", "drawn"), ("holdem", "board")])
def test_a_redeal_also_hides_the_cards_to_come(name, field):
    state, seen = envs.state(name, 2, seed=1), set()
    for seed in range(20):
        twin = state.copy()
        twin.redeal(0, seed)
        for _ in range(2):
            twin.step(twin.legal()[0] if name == "carcassonne" else max({1, 2} & {*twin.legal()}))
        seen.add(twin.encoding.split(twin.observe(0))[field].tobytes())
    assert len(seen) > 8


def test_a_key_tells_apart_orders_of_play_that_look_the_same():
    start, keys = envs.state("dominoes", seed=1, deals=1), {}
    for seed in range(300):
        state, rng, actions = start.copy(), Random(seed), []
        for _ in range(12):
            actions.append(rng.choice(state.legal()))
            state.step(actions[-1])
        keys[tuple(actions)] = state.key(0), state.observe(0).tobytes()
    assert len({key for key, _ in keys.values()}) == len(keys)
    assert len({observed for _, observed in keys.values()}) < len(keys)


def test_playouts_give_the_mean_of_redeals_and_random_play():
    state, rng = played(envs.state("dominoes", seed=3, deals=1, dealer=2), Random(1), 8), Random(1)
    by_hand = []
    for seed in range(1500):
        twin = state.copy()
        twin.redeal(1, seed)
        while twin.actor != OVER:
            twin.step(rng.choice(twin.legal()))
        by_hand.append(twin.returns())
    guessed, known = state.playouts(20_000, 1, seat=1), state.playouts(20_000, 1)
    assert guessed == pytest.approx(np.mean(by_hand, axis=0), abs=1.2)
    assert known != pytest.approx(guessed, abs=1.2)
    assert guessed == state.playouts(20_000, 1, seat=1)


@every_name
def test_a_state_of_a_view_or_a_turn_is_what_the_seat_knows(name):
    for number, turn in enumerate(turns(name, 30)):
        observed, mask = envs.encode(turn)
        states = envs.state_of(turn.view, number), envs.state_of(turn)
        for state in states:
            assert (state.actor, state.legal()) == (turn.seat, np.flatnonzero(mask).tolist())
            assert state.observe(turn.seat).tobytes() == observed.tobytes()
        # The same seed must give the same game, or the view's options were misread.
        assert envs.state_of(turn, number)._state.save() == states[0]._state.save()


def test_a_mistake_is_named_and_changes_nothing(monkeypatch):
    state = envs.state("tarot", seed=1)
    key = state.key(0)
    for call, message in [
        (lambda: state.step(0), "action 0, '1H', is not legal now"),
        (lambda: state.step("pass"), "a whole number from 0 to 104"),
        (lambda: state.observe(4), "seat must be a whole number from 0 to 3"),
        (lambda: state.redeal(0, -1), "seed must be"),
        (lambda: state.playouts(0), "count must be a whole number from 1 to 1,000,000"),
        (lambda: envs.state_of("tarot"), "no game's kernel knows a str"),
        (lambda: envs.search_values(state, 0), "budget must be a whole number from 1"),
        (lambda: envs.search_values(None), "a batch or a state"),
        (lambda: envs.search_values(envs.state("holdem")), "needs a turn"),
    ]:
        with pytest.raises(ParlourError, match=message):
            call()
    assert state.key(0) == key
    monkeypatch.setattr(Compiled, "is_built", False)
    with pytest.raises(ParlourError, match="needs the fast kernels"):
        envs.state("tarot")


@pytest.mark.parametrize("name", ["carcassonne", "dominoes", "guillotine", "tarot"])
def test_the_best_action_has_the_value_zero_and_an_illegal_one_has_none(on_either_path, name):
    batch = on_either_path(envs.Batch, name, 2, seed=1, threads=2, **OPTIONS.get(name, {}))
    for _ in range(14):
        values = envs.search_values(batch, 300)
        assert (values.max(1) == 0).all()
        assert np.isneginf(values[~batch.masks]).all()
        assert name != "dominoes" or np.isfinite(values[batch.masks]).all()
        batch.step(values.argmax(1))


@pytest.mark.parametrize("name", ["dominoes", "guillotine", "tarot"])
def test_values_do_not_depend_on_the_hidden_cards(name):
    state, rng = envs.state(name, seed=1, **OPTIONS.get(name, {})), Random(1)
    for seed in range(30):
        twin = state.copy()
        twin.redeal(state.actor, seed)
        assert envs.search_values(twin, 2000).tolist() == envs.search_values(state, 2000).tolist()
        played(state, rng, 1)


def test_a_value_is_the_points_that_a_move_loses():
    """Near the end of a deal the playouts know better than the merits."""
    rng, gaps = Random(1), []
    for seed in range(60):
        state = played(envs.state("dominoes", seed=seed, deals=1), rng, 24)
        if len(state.legal()) > 1:
            gaps.append(-np.sort(envs.search_values(state, 20_000)[state.legal()])[0])
    assert 0 < min(gaps) < 1 < max(gaps) <= 30


@pytest.mark.parametrize(("name", "budget"), [("holdem", 6), ("omaha", 30)])
def test_pokers_search_values_each_action_of_a_turn(name, budget):
    [turn] = turns(name, 1)
    values, mask = envs.search_values(turn, budget), envs.encode(turn)[1]
    assert (np.isfinite(values) == mask).all()
    assert values.max() == 0
    [again] = turns(name, 1)
    estimates = find_game(name).bots["search"].appraise(again, budget, "fold")
    chips = {estimate.move: estimate.value for estimate in estimates}
    lead = (chips["call"] - chips["fold"]) / turn.options.big_blind
    assert values[2] - values[0] == pytest.approx(lead, abs=1e-4)


ISMCTS = runpy.run_path(str(EXAMPLES / "ismcts.py"))["play"]


@every_name
def test_the_example_search_makes_legal_moves_in_every_game(name):
    for turn in turns(name, 12):
        turn.view.imagine(Random(0)).check(ISMCTS(turn, iterations=5))


@pytest.mark.long
def test_the_example_search_beats_random():
    def at_random(observations, masks, rng):
        return (rng.random(masks.shape) * masks).argmax(1)

    bot = partial(ISMCTS, iterations=200)
    result = envs.evaluate(at_random, "dominoes", bot, 300, 1, field="random", options={"deals": 1})
    assert result.verdict == "b"
