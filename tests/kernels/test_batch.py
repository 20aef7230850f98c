import os
import sys
import threading
import tracemalloc

import numpy as np
import pytest

from parlour import ParlourError, envs
from tests.support.games.playing import NAMES

SHORT = {
    "dominoes": {"deals": 1},
    "holdem": {"hands": 2},
    "omaha": {"hands": 2},
    "tarot": {"deals": 1},
}
TOTALS = {"dominoes": 40, "guillotine": -400, "holdem": 0, "omaha": 0, "tarot": 0}
"""What the rewards of a game add up to."""
every_name = pytest.mark.parametrize("name", NAMES)


def arrays(batch):
    return batch.observations, batch.masks, batch.rewards, batch.dones, batch.actors


def snapshot(batch):
    return [array.tobytes() for array in arrays(batch)]


def after(batch, steps):
    for _ in range(steps):
        batch.step(batch.sample())
    return snapshot(batch)


@every_name
def test_games_end_pay_out_and_begin_again_in_the_same_arrays(on_either_path, name):
    batch = on_either_path(envs.Batch, name, 2, seed=1, **SHORT.get(name, {}))
    before, earned, games = arrays(batch), np.zeros_like(batch.rewards), 0
    while games < 3:
        actions = batch.sample()
        assert batch.masks[[0, 1], actions].all()
        batch.step(actions)
        earned += batch.rewards
        for row in np.flatnonzero(batch.dones):
            total = earned[row].sum()
            assert total == TOTALS[name] if name in TOTALS else total > 0
            earned[row], games = 0, games + 1
            assert not batch.encoding.split(batch.observations[row])["scores"].any()
    assert all(old is new for old, new in zip(before, arrays(batch), strict=True))


def test_a_reward_goes_to_the_seat_that_earned_it(on_either_path):
    batch = on_either_path(envs.Batch, "holdem", 1, players=2, seed=1, hands=1)
    folder = batch.actors[0]
    batch.step([batch.encoding.actions.index("fold")])
    assert batch.rewards[0, [folder, 1 - folder]].tolist() == [-0.5, 0.5]
    assert batch.dones[0]


@every_name
def test_a_seed_gives_the_same_games_on_any_number_of_threads(name):
    one, three, other = (
        after(envs.Batch(name, 50, seed=seed, threads=threads, **SHORT.get(name, {})), 300)
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert one == three != other


def test_a_reset_with_the_seed_repeats_the_games_and_rows_differ(on_either_path):
    batch = on_either_path(envs.Batch, "tarot", 3, seed=5)
    first = snapshot(batch), after(batch, 30)
    batch.reset(5)
    assert len(np.unique(batch.observations, axis=0)) == 3
    assert (snapshot(batch), after(batch, 30)) == first


def test_samples_are_uniform_and_fresh():
    batch = envs.Batch("tarot", 20_000, seed=1)
    actions = batch.sample()
    _, counts = np.unique(actions, return_counts=True)
    assert len(counts) == 5
    assert abs(counts - 4000).max() < 250
    assert (actions != batch.sample()).mean() > 0.75


@pytest.mark.parametrize("action", [0, -1, 78 + 2**16, 2**40])
def test_an_illegal_action_names_its_row_and_changes_nothing(on_either_path, action):
    batch, twin = (on_either_path(envs.Batch, "tarot", 6, seed=1, threads=2) for _ in range(2))
    actions = np.array([78, 78, 78, 78, action, action])
    with pytest.raises(ParlourError, match=r"^row 4: .*action") as caught:
        batch.step(actions)
    assert caught.value.code == "illegal-action"
    assert snapshot(batch) == snapshot(twin)
    assert after(batch, 10) == after(twin, 10)


def test_writing_to_a_mask_makes_no_action_legal(on_either_path):
    batch = on_either_path(envs.Batch, "tarot", 1, seed=1)
    batch.masks[:] = True
    with pytest.raises(ParlourError, match="row 0: action 0, '1H', is not legal now"):
        batch.step([0])


@pytest.mark.parametrize("actions", [[78], [78.0, 78.0], [[78, 78]], 78, None, [True, True]])
def test_actions_of_another_shape_or_type_are_refused(actions):
    with pytest.raises(ParlourError, match=r"integers of the shape \(2,\)"):
        envs.Batch("tarot", 2).step(actions)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "chess"}, "no game 'chess'"),
        ({"size": 0}, "size must be a whole number from 1 to 1,048,576"),
        ({"size": 2.0}, "size must be"),
        ({"threads": 65}, "threads must be a whole number from 1 to 64"),
        ({"seed": -1}, "seed must be"),
        ({"players": 10}, "2 to 9 players"),
        ({"colour": "red"}, "unknown field `colour`"),
        ({"stack": [5, 5]}, "2 amounts for 6 players"),
        ({"raise_sizes": [1, 0.5]}, "must rise"),
        ({"raise_sizes": [101]}, "<= 100"),
        ({"raise_sizes": [float("nan")]}, "bad raise_sizes"),
        ({"raise_sizes": list(range(17))}, "length <= 16"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ParlourError, match=message):
        envs.Batch(**{"game": "holdem", "size": 2} | arguments)


def test_a_table_where_nobody_ever_moves_is_refused(on_either_path):
    with pytest.raises(ParlourError, match="ended before a move was due"):
        on_either_path(envs.Batch, "holdem", 1, players=2, stack=1, hands=1)


def test_a_step_allocates_no_array():
    batch = envs.Batch("tarot", 4096, seed=1)
    actions = batch.sample()
    tracemalloc.start()
    batch.step(actions)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000


def test_other_threads_run_during_a_step_and_may_not_enter_the_batch():
    batch, refusals = envs.Batch("dominoes", 20_000, seed=1), []

    def keep_sampling():
        while not refusals:
            try:
                batch.sample()
            except RuntimeError as error:
                refusals.append(str(error))

    other = threading.Thread(target=keep_sampling)
    other.start()
    keep_sampling()
    other.join()
    assert set(refusals) == {"the batch is in use by another thread"}


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_goes_on_without_the_threads():
    batch, twin = envs.Batch("dominoes", 8, seed=1, threads=2), envs.Batch("dominoes", 8, seed=1)
    if not (child := os.fork()):
        os._exit(after(batch, 20) != after(twin, 20))
    assert os.waitpid(child, 0)[1] == 0
