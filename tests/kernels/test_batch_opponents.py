"""A batch in which house bots and batched policies play some of the seats."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics
from scipy.stats import chi2_contingency

from parlour import ParlourError, envs
from parlour._house.bots import find_house_bot
from parlour.envs._opponents import OpenTable
from parlour.envs._task import Task

SEARCHED = ("carcassonne", "dominoes", "guillotine", "tarot")
QUICK = "search?budget=1"


def first(observations, masks):
    return masks.argmax(-1)


def noisy(observations, masks, rng):
    return (rng.random(masks.shape) * masks).argmax(-1)


def steps(batch, count, choose=None):
    seen = []
    for _ in range(count):
        batch.step(choose() if choose else batch.sample())
        arrays = batch.observations, batch.masks, batch.rewards, batch.dones, batch.actors
        seen.append([array.tobytes() for array in arrays])
    return seen


def totals(batch, choose, games):
    """The rewards of the first games in a batch of one, by seat."""
    found = [0]
    while len(found) <= games:
        batch.step(choose())
        found[-1] += batch.rewards[0]
        found += [0] if batch.dones[0] else []
    return np.array(found[:-1]).tolist()


@pytest.mark.parametrize("skip_forced", [False, True])
@pytest.mark.parametrize(
    ("name", "options"), [("dominoes", {"deals": 2}), ("tarot", {"deals": 1, "taker": 1})]
)
def test_a_policy_plays_the_games_that_the_caller_would(on_either_path, name, options, skip_forced):
    whole = on_either_path(envs.Batch, name, 1, seed=1, **options)
    part = on_either_path(
        envs.Batch, name, 1, opponents=first, skip_forced=skip_forced, seed=1, **options
    )
    choices = []

    def choose_for_part():
        choices.append((part.actors[0], part.masks.sum() > 1))
        return first(None, part.masks)

    assert totals(part, choose_for_part, 2) == totals(whole, lambda: first(None, whole.masks), 2)
    assert set(choices) == {(0, True)} | (set() if skip_forced else {(0, False)})


def test_what_is_won_before_the_learners_first_turn_is_paid_with_its_first_step(on_either_path):
    """The opponent folds its small blind in the first hand, and the learner in the second."""
    options = {"players": 2, "hands": 2, "dealer": 1, "small_blind": 1, "big_blind": 4}
    batch = on_either_path(envs.Batch, "holdem", 2, opponents=first, **options)
    assert not batch.rewards.any()
    assert batch.encoding.split(batch.observations)["scores"][:, 0].tolist() == [0.25, 0.25]
    for _ in range(2):
        batch.step([0, 0])
        assert batch.dones.all()
        assert not batch.rewards.any()


def test_a_learner_that_is_never_asked_is_told_so():
    with pytest.raises(ParlourError, match="ended before a move was due"):
        envs.Batch("holdem", 1, opponents=first, players=2, hands=1, dealer=1)


def test_the_caller_may_keep_several_seats_and_a_policy_gets_only_its_own_choices():
    calls = []

    def watching(observations, masks):
        calls.append((len(masks), masks.sum(1).min()))
        return masks.argmax(1)

    batch, actors = envs.Batch("tarot", 50, opponents=[watching, None, "random"], seed=1), set()
    for _ in range(100):
        batch.step(batch.sample())
        actors.update(batch.actors)
    assert actors == {0, 2}
    assert max(rows for rows, _ in calls) > 20
    assert min(choices for _, choices in calls) == 2


@pytest.mark.parametrize("name", SEARCHED)
def test_the_kernels_quick_search_plays_as_the_house_bot_does(name):
    """The search for a discard draws at random, so the learner takes, and makes it both times."""
    options = {"tarot": {"deals": 1, "taker": 0}, "dominoes": {"deals": 2}}.get(name, {})

    def learner(batch):
        return lambda: envs.search_values(batch, 1).argmax(1)

    whole = envs.Batch(name, 1, seed=1, **options)
    part = envs.Batch(name, 1, opponents=QUICK, seed=1, **options)
    assert totals(part, learner(part), 2) == totals(whole, learner(whole), 2)
    task = Task.read(name, None, options)
    bot, table = find_house_bot(task.game, QUICK), OpenTable(task, {}, 1)
    for _ in range(100):
        if turn := table.next_turn():
            move = bot(turn)
            actions = task.encoding.actions_of(turn.view, turn.legal, move)
            assert envs.search_values(turn, 1).argmax() in actions
            table.play(move)


def test_the_search_in_a_batch_is_given_its_budget():
    one, other = (
        steps(envs.Batch("dominoes", 8, opponents=opponent, seed=1), 30)
        for opponent in (QUICK, "search?budget=3000")
    )
    assert one != other


def openings_by_random(name, options, field):
    """What the learner first sees of a field, after the kernel's `random` and the house bot."""
    batch = envs.Batch(name, 3000, opponents="random", seed=1, **options)
    bot = find_house_bot(batch._games.task.game, "random")
    env = envs.gym(name, lambda turn: bot(turn), seat=0, **options)
    seen = batch.observations, np.array([env.reset(seed=seed)[0] for seed in range(400)])
    return [Counter(map(field, batch.encoding.split(each)[field.__name__])) for each in seen]


def bids(field):
    return field.argmax(1).max()


def raised_to(field):
    return int(np.ceil(field.max() / 25))


@pytest.mark.parametrize(
    ("name", "options", "field"),
    [
        ("tarot", {"dealer": 0}, bids),
        ("holdem", {"dealer": 1, "players": 2, "hands": 1}, raised_to),
    ],
)
def test_the_kernels_random_plays_as_the_house_bot_does(name, options, field):
    ours, theirs = openings_by_random(name, options, field)
    assert ours.keys() == theirs.keys()
    assert len(ours) >= 3
    assert chi2_contingency([[ours[key], theirs[key]] for key in ours]).pvalue > 0.001


@pytest.mark.parametrize("name", ["dominoes", "tarot"])
def test_threads_and_copies_change_nothing(name):
    opponents = ["search?budget=200", noisy, "random"]
    one, three = (envs.Batch(name, 20, opponents=opponents, seed=1, threads=n) for n in (1, 3))
    assert steps(one, 20) == steps(three, 20)
    twins = copy.deepcopy(one), pickle.loads(pickle.dumps(three))
    assert steps(one, 30) == steps(twins[0], 30) == steps(twins[1], 30)


def test_a_house_bot_in_python_takes_the_slow_path():
    with pytest.warns(envs.SlowPathWarning, match="heuristic plays in Python"):
        batch = envs.Batch("dominoes", 1, opponents=["heuristic", QUICK, first], seed=1, deals=1)
    assert not batch.is_compiled
    assert [sum(game) for game in totals(batch, batch.sample, 2)] == [40, 40]


def test_gym_runs_on_the_kernel_if_its_opponents_can():
    in_kernel = "random", QUICK, first, noisy, envs.as_bot(first)
    assert all(envs.gym("tarot", opponent).is_compiled for opponent in in_kernel)
    in_python = "heuristic", lambda turn: turn.default, lambda turn, depth=3: turn.default
    assert not any(envs.gym("tarot", opponent).is_compiled for opponent in in_python)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda _, masks: masks.argmin(1), r"the policy in seat \d: action .* is not legal"),
        (lambda _, masks: masks.argmax(), "a policy's actions must be integers of the shape"),
    ],
)
def test_a_policys_fault_stops_the_batch_until_it_is_reset(on_either_path, policy, message):
    now = [first]
    batch = on_either_path(
        envs.Batch, "tarot", 2, opponents=lambda *rows: now[0](*rows), seed=1, dealer=3
    )
    now[0] = policy
    with pytest.raises(ParlourError, match=message):
        batch.step([78, 78])
    with pytest.raises(ParlourError, match="call reset"):
        batch.step([78, 78])
    now[0] = first
    batch.reset(1)
    assert len(steps(batch, 3)) == 3


@pytest.mark.parametrize(
    ("opponents", "message"),
    [
        ("wizard", "no bot 'wizard'"),
        ("search?budget=0", "budget is a whole number from 1"),
        (["random"], "3 opponents are needed"),
        (lambda turn: turn.default, "plays one game at a time"),
        (__file__, "plays one game at a time"),
        (7, "neither a bot nor"),
    ],
)
def test_a_bad_opponent_is_named(opponents, message):
    with pytest.raises(ParlourError, match=message):
        envs.Batch("dominoes", 2, opponents=opponents)


def test_gymnasiums_wrappers_count_the_episodes_of_a_vector(on_either_path):
    vector = on_either_path(envs.vector, "dominoes", 3, "random", deals=1)
    env, returns = RecordEpisodeStatistics(NormalizeObservation(vector)), []
    _, info = env.reset(seed=1)
    vector.action_space.seed(1)
    is_over = np.zeros(3, bool)
    while len(returns) < 9:
        assert (vector.action_masks() == info["action_mask"]).all()
        was_over = is_over
        _, rewards, is_over, is_cut, info = env.step(
            vector.action_space.sample((*info["action_mask"],))
        )
        assert not np.concatenate([rewards[was_over], is_cut, info["forfeited"]]).any()
        returns += [*info["episode"]["r"][is_over]] if is_over.any() else []
    assert set(returns) == {0, 10, 30}


def test_a_vectors_illegal_action_forfeits_that_game_alone(on_either_path):
    env = on_either_path(envs.vector, "holdem", 2, first, players=2, hands=3, dealer=0)
    observations, _ = env.reset(seed=1)
    assert observations in env.observation_space
    observations, rewards, is_over, _, info = env.step([1, 0])
    assert (rewards.tolist(), is_over.tolist()) == ([-300, 0], [True, False])
    assert info["forfeited"].tolist() == [True, False]
    assert observations.any(1).tolist() == [False, True]
    assert env.step([1, 0])[0].any(1).tolist() == [True, False]
    with pytest.raises(ParlourError, match="row 1: an action is a whole number from 0 to 7"):
        env.step([0, -1])
