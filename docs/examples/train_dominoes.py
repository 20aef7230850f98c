"""Trains a Dominoes player with NumPy alone: it imitates `search`, and then plays itself.

It measures the result, writes it to policy.npz, and plays it at a real table as trained.py.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the matrices are too small to share among threads

import copy
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

from parlour import envs

GAME, OPTIONS = "dominoes", {"deals": 1}
LESSONS, BUDGET, TEMPERATURE = 300, 1000, 0.5
ROUNDS, STEPS, MINIBATCH, TRACE = 400, 64, 1024, 0.5
POINTS = 15
"""About one standard deviation of a deal's score."""

rng = np.random.default_rng(0)
batch = envs.Batch(GAME, 256, skip_forced=True, seed=0, **OPTIONS)
scale = np.ones(batch.encoding.size, np.float32)
batch.encoding.split(scale)["hand_sizes"][:] = 1 / 4
batch.encoding.split(scale)["points"][:] = 1 / 30


class Network:
    """Its outputs are a logit for each action, and then the value for the seat to move."""

    def __init__(self, *widths):
        self.weights, self.updates = [], 0
        for inputs, outputs in pairwise(widths):
            matrix = rng.standard_normal((inputs, outputs), np.float32) / inputs**0.5
            self.weights += [matrix, np.zeros(outputs, np.float32)]
        self.moments = [np.zeros((2, *each.shape), np.float32) for each in self.weights]

    def judge(self, observations, masks):
        """Return each action's chance, and the value of the position."""
        self.layers = [observations * scale]
        for matrix, bias in zip(self.weights[:-2:2], self.weights[1:-2:2], strict=True):
            self.layers.append(np.maximum(self.layers[-1] @ matrix + bias, 0))
        outputs = self.layers[-1] @ self.weights[-2] + self.weights[-1]
        return softmax(np.where(masks, outputs[:, :-1], -np.inf)), outputs[:, -1]

    def improve(self, logit_slopes, value_slopes, rate):
        """Take a step of Adam's method up these slopes, which are for the last `judge`."""
        slopes = np.column_stack([logit_slopes, value_slopes]) / len(value_slopes)
        gradients = []
        for layer, matrix in zip(self.layers[::-1], self.weights[-2::-2], strict=True):
            gradients = [layer.T @ slopes, slopes.sum(0), *gradients]
            if layer is not self.layers[0]:
                slopes = (slopes @ matrix.T) * (layer > 0)
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for weight, gradient, moments in zip(self.weights, gradients, self.moments, strict=True):
            moments[0] += 0.1 * (gradient - moments[0])
            moments[1] += 0.001 * (gradient**2 - moments[1])
            weight += rate * moments[0] / (np.sqrt(moments[1]) + 1e-8)

    def policy(self, observations, masks):
        return self.judge(observations, masks)[0].argmax(1)


def softmax(logits):
    chances = np.exp(logits - logits.max(1, keepdims=True))
    return chances / chances.sum(1, keepdims=True)


def draw(chances):
    """Draw an action in each row. One whose chance is 0 never comes."""
    return (chances / rng.standard_exponential(chances.shape)).argmax(1)


def imitate(network):
    """Draw the network's chances towards the soft labels that `search` gives."""
    for _ in range(LESSONS):
        labels = softmax(envs.search_values(batch, BUDGET) / TEMPERATURE)
        chances, values = network.judge(batch.observations, batch.masks)
        network.improve(labels - chances, np.zeros_like(values), rate=2e-3)
        batch.step(draw(labels))


def play_itself(network):
    """Return the choices of the games that end within STEPS steps, with what each one earned."""
    choices, outcomes, rows = [], [], np.arange(len(batch.actors))
    for _ in range(STEPS):
        observations, masks = batch.observations.copy(), batch.masks.copy()
        chances, values = network.judge(observations, masks)
        actions, actors = draw(chances), batch.actors.copy()
        choices.append((observations, masks, actions, chances[rows, actions]))
        batch.step(actions)
        outcomes.append((actors, values, batch.rewards.copy(), batch.dones.copy()))
    # Going backwards, each seat's reward is blended with the values of its later positions.
    ahead, earned = np.full_like(batch.rewards, np.nan), []
    for actors, values, rewards, dones in reversed(outcomes):
        ahead[dones] = rewards[dones] / POINTS
        earned.insert(0, ahead[rows, actors])
        ahead[rows, actors] = TRACE * earned[0] + (1 - TRACE) * values
    columns = [*map(np.concatenate, zip(*choices, strict=True)), np.concatenate(earned)]
    return [column[np.isfinite(columns[-1])] for column in columns]


def reinforce(network, rate):
    """Play some games, and make one pass of proximal policy optimisation over them."""
    observations, masks, actions, old_chances, earned = play_itself(network)
    for rows in np.array_split(rng.permutation(len(earned)), len(earned) // MINIBATCH):
        chances, values = network.judge(observations[rows], masks[rows])
        taken = np.eye(chances.shape[1], dtype=np.float32)[actions[rows]]
        errors, ratios = earned[rows] - values, (chances * taken).sum(1) / old_chances[rows]
        is_clipped = np.where(errors > 0, ratios > 1.2, ratios < 0.8)
        gains = np.where(is_clipped, 0, ratios * errors)
        logs = np.log(chances + 1e-12)
        entropy_slopes = chances * ((chances * logs).sum(1, keepdims=True) - logs)
        slopes = gains[:, None] * (taken - chances) + 0.01 * entropy_slopes
        network.improve(slopes, errors / 2, rate)


network = Network(len(scale), 128, 64, len(batch.encoding.actions) + 1)
imitate(network)
imitator = copy.deepcopy(network)
for number in range(ROUNDS):
    reinforce(network, rate=1e-3 * (1 - number / ROUNDS))

print("Against the imitator that it began as:")
print(envs.evaluate(network.policy, GAME, imitator.policy, 20_000, seed=3, options=OPTIONS))
print("Against heuristic:")
print(envs.evaluate(network.policy, GAME, "heuristic", 4000, seed=3, options=OPTIONS))

weights = [network.weights[0] * scale[:, None], *network.weights[1:]]
np.savez("policy.npz", *weights, identity=batch.encoding.identity)
Path("trained.py").write_bytes(Path(__file__).with_name("trained.py").read_bytes())
print("At a real table:", flush=True)
table = "play dominoes --bot trained.py --option deals=1 --games 20 --seed 1"
subprocess.run([sys.executable, "-m", "parlour_ops", *table.split()], check=True)
