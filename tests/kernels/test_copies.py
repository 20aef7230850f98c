"""An environment is copied and pickled in mid-game, and the copy plays on as the original does."""

import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from parlour import ParlourError, envs
from parlour.kernel._compiled import Compiled
from tests.support.games.playing import NAMES

OPTIONS = {"dominoes": {"deals": 1}, "tarot": {"deals": 1}, "holdem": {"hands": 3}}
OPTIONS["omaha"] = OPTIONS["holdem"]
REMEMBERING_BOT = """
import random

class Bot:
    def __init__(self):
        self.turns = 0

    def play(self, turn):
        self.turns += random.randrange(3)
        return turn.moves[self.turns % len(turn.moves)]
"""


def pickled(env):
    return pickle.loads(pickle.dumps(env))


every_name = pytest.mark.parametrize("name", NAMES)
either_copy = pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled])


def batch_steps(batch, count):
    steps = []
    for _ in range(count):
        batch.step(batch.sample())
        arrays = batch.observations, batch.masks, batch.rewards, batch.dones, batch.actors
        steps.append([array.tobytes() for array in arrays])
        assert batch.observations.any()
    return steps


def aec_steps(env, count):
    rng, steps = Random(1), []
    for _ in range(count):
        if not env.agents:
            env.reset()
        seen, reward, is_over, _, _ = env.last()
        steps.append((env.agent_selection, seen["observation"].tobytes(), reward, is_over))
        assert is_over or seen["observation"].any()
        env.step(None if is_over else rng.choice(np.flatnonzero(seen["action_mask"])))
    return steps


def gym_steps(env, count):
    rng, steps = Random(1), []
    for _ in range(count):
        seen, reward, is_over, _, info = env.step(rng.choice(np.flatnonzero(env.action_masks())))
        steps.append((seen.tobytes(), reward, is_over, info["seat"]))
        if is_over:
            env.reset()
    return steps


@every_name
@either_copy
def test_a_batch(on_either_path, name, duplicate):
    batch = on_either_path(envs.Batch, name, 2, seed=1, threads=2, **OPTIONS.get(name, {}))
    batch_steps(batch, 9)
    twin = duplicate(batch)
    assert np.array_equal(twin.observations, batch.observations)
    assert batch_steps(twin, 100) == batch_steps(batch, 100)


@every_name
@either_copy
def test_an_environment_of_pettingzoo(on_either_path, name, duplicate):
    env = duplicate(on_either_path(envs.aec, name, **OPTIONS.get(name, {})))
    env.reset(seed=1)
    aec_steps(env, 9)
    assert aec_steps(duplicate(env), 100) == aec_steps(env, 100)


@every_name
@either_copy
def test_an_environment_of_gymnasium(name, duplicate):
    opponents = "random" if name == "carcassonne" else "heuristic-easy"
    env = duplicate(envs.gym(name, opponents, **OPTIONS.get(name, {})))
    env.reset(seed=1)
    gym_steps(env, 3)
    assert gym_steps(duplicate(env), 30) == gym_steps(env, 30)


class Counting:
    turns = 0

    async def play(self, turn):
        self.turns += 1
        return turn.moves[self.turns % len(turn.moves)]


def first_action(observation, mask):
    return mask.argmax()


@either_copy
def test_every_kind_of_opponent_keeps_its_memory_of_the_game(duplicate, tmp_path):
    (bot := tmp_path / "remembering.py").write_text(REMEMBERING_BOT)
    for opponents in (
        [str(bot), "search?budget=100", "random"],
        [Counting(), envs.as_bot(first_action), "heuristic"],
    ):
        with envs.gym("dominoes", opponents, deals=2) as env:
            env.reset(seed=1)
            gym_steps(env, 5)
            with duplicate(env) as twin:
                assert gym_steps(twin, 40) == gym_steps(env, 40)


def test_a_copy_refuses_to_go_on_with_a_program_that_does_not_repeat_its_moves(tmp_path):
    bot = tmp_path / "fickle.py"
    bot.write_text("def play(turn):\n    return turn.moves[0]\n")
    with envs.gym("dominoes", [str(bot), "random", "random"], seat=3, dealer=0) as env:
        env.reset(seed=1)
        bot.write_text("def play(turn):\n    return turn.moves[-1]\n")
        with copy.deepcopy(env) as twin:
            with pytest.raises(ParlourError, match="did not repeat its moves"):
                gym_steps(twin, 1)
            twin.reset(seed=1)
            assert len(gym_steps(twin, 3)) == 3


def test_a_pickle_plays_on_in_another_process():
    batch = envs.Batch("tarot", 3, seed=1)
    batch_steps(batch, 20)
    program = """if True:
        import pickle, sys
        batch = pickle.load(sys.stdin.buffer)
        batch.step(batch.sample())
        sys.stdout.buffer.write(batch.observations.tobytes())
    """
    seen = subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(batch))
    assert seen == batch_steps(batch, 1)[0][0]


def test_a_kernels_pickle_is_refused_where_it_would_be_misread(monkeypatch):
    saved = pickle.dumps(envs.Batch("tarot", 3))
    with pytest.raises(ParlourError, match=r"saved by Parlour .*middle-endian"):
        pickle.loads(saved.replace(b"little-endian", b"middle-endian"))
    with pytest.raises(ValueError, match="another kernel saved"):
        envs.Batch("tarot", 3)._games.rows.restore(envs.Batch("tarot", 2)._games.rows.save())
    monkeypatch.setattr(Compiled, "is_built", False)
    with pytest.raises(ParlourError, match="kernels, which are missing"):
        pickle.loads(saved)
