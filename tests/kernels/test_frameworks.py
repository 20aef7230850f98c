"""PettingZoo's and Gymnasium's own checks, and what they leave open."""

import subprocess
import sys

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from parlour import ParlourError, envs
from tests.support.games.playing import NAMES
from tests.support.shell import EXAMPLES

# PettingZoo remarks on masked observations, and on zeros, in any environment but its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
every_name = pytest.mark.parametrize("name", NAMES)
SHORT = {
    "dominoes": {"deals": 1},
    "holdem": {"hands": 3},
    "omaha": {"hands": 3},
    "tarot": {"deals": 1},
}


def episode(env, seed):
    """The rewards of a game of random legal actions."""
    rng, (observation, info) = np.random.default_rng(seed), env.reset(seed=seed)
    rewards, is_over = [], False
    while not is_over:
        assert observation in env.observation_space
        assert (env.action_masks() == info["action_mask"]).all()
        action = rng.choice(np.flatnonzero(info["action_mask"]))
        observation, reward, is_over, _, info = env.step(action)
        rewards.append(reward)
    assert not observation.any()
    assert not info["forfeited"]
    return rewards


@every_name
def test_pettingzoo_accepts_it(on_either_path, name):
    def make():
        return on_either_path(envs.aec, name, **SHORT.get(name, {}))

    api_test(make(), num_cycles=60)
    seed_test(make, num_cycles=40)


def test_each_agent_is_paid_its_score_with_the_sign_of_a_reward(on_either_path):
    env = on_either_path(envs.aec, "dominoes", deals=3)
    env.reset(seed=1)
    earned = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        seen, reward, is_over, _, _ = env.last()
        earned[agent] += reward
        if not is_over:
            assert earned[agent] == -env.encoding.split(seen["observation"])["scores"][0]
        env.step(None if is_over else seen["action_mask"].argmax())
    assert sum(earned.values()) == 120


def test_an_agents_illegal_action_is_refused_and_the_turn_stays(on_either_path):
    env = on_either_path(envs.aec, "tarot", 5)
    env.reset(seed=1)
    agent = env.agent_selection
    for action, message in [(0, "'1H', is not legal"), (500, "0 to 104"), ("pass", "0 to 104")]:
        with pytest.raises(ParlourError, match=message):
            env.step(action)
    assert env.agent_selection == agent
    assert [env.observe(it)["action_mask"].any() for it in env.agents].count(True) == 1


@pytest.mark.parametrize("maker", [envs.aec, envs.gym])
def test_a_table_is_drawn_as_text(maker):
    env = maker("dominoes", render_mode="ansi")
    env.reset(seed=1)
    assert env.render().startswith("Deal 1 of 4: Dominoes")


@every_name
@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
def test_gymnasium_accepts_it(name):
    env = envs.gym(name, "random", render_mode="ansi", **SHORT.get(name, {}))
    env.action_space.seed(1)
    check_env(env)
    assert episode(env, 1) == episode(env, 1)


def test_a_learner_is_paid_its_own_score_in_any_seat():
    class Witness:
        def play(self, turn):
            return turn.random_move()

        def game_over(self, result):
            self.result = result

    witness, seats = Witness(), set()
    env = envs.gym("dominoes", [witness, "heuristic", str(EXAMPLES / "lowest.py")], deals=2)
    for seed in range(12):
        earned = sum(episode(env, seed))
        seats.add(seat := (witness.result.seat - 1) % 4)
        assert earned == -witness.result.scores[seat]
    assert seats == {0, 1, 2, 3}


def test_a_learners_illegal_action_forfeits_the_game():
    env = envs.gym("holdem", players=2, seat=1, dealer=1, hands=3)
    assert env.reset(seed=1)[1]["seat"] == 1
    _, reward, is_over, _, info = env.step(env.encoding.actions.index("check"))
    assert (reward, is_over, info["forfeited"]) == (-300, True, True)
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_an_opponent_that_breaks_a_rule_stops_the_training():
    env = envs.gym("dominoes", lambda turn: "6H", seat=1, dealer=0)
    with pytest.raises(ParlourError, match="seat 0 broke the contract unknown-move"):
        env.reset(seed=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"opponents": "wizard"}, "no bot 'wizard'"),
        ({"opponents": 7}, "7 is neither"),
        ({"opponents": ["random"]}, "3 opponents are needed, not 1"),
        ({"seat": 4}, "seat must be a whole number from 0 to 3"),
        ({"render_mode": "human"}, "None or 'ansi'"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ParlourError, match=message):
        envs.gym("dominoes", **arguments)


def test_without_the_extra_a_batch_works_and_the_others_name_it():
    program = """if True:
        import sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        from parlour import envs
        print(envs.Batch("dominoes", 2).masks.shape)
        envs.gym("dominoes")
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "(2, 33)\n"
    assert done.stderr.endswith("pip install '.[envs]'\n")
