"""Trains a Dominoes policy by self-play with PyTorch, and writes it to policy.npz."""

import numpy as np
import torch
from torch import nn

from parlour import envs

ROUNDS, GAMES, STEPS, MINIBATCH = 300, 256, 200, 1024
POINTS = 15
"""About one standard deviation of a deal's score."""

torch.manual_seed(0)
torch.set_num_threads(1)
batch = envs.Batch("dominoes", GAMES, seed=0, deals=1)
scale = np.ones(batch.encoding.size, np.float32)
batch.encoding.split(scale)["hand_sizes"][:] = 1 / 4
batch.encoding.split(scale)["points"][:] = 1 / 30

# The outputs are a logit for each action, and then the value for the seat to move.
outputs = len(batch.encoding.actions) + 1
network = nn.Sequential(
    nn.Linear(len(scale), 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, outputs)
)
optimiser = torch.optim.Adam(network.parameters(), lr=2e-3)
schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, ROUNDS)


def judge(observations, masks):
    """Return the logarithm of each action's chance, and the position's value."""
    out = network(observations)
    return out[:, :-1].masked_fill(~masks, -1e9).log_softmax(1), out[:, -1]


@torch.no_grad()
def play():
    """Play STEPS steps, and return every choice made, with the reward that it led to."""
    choices, outcomes = [], []
    for _ in range(STEPS):
        actions = batch.sample()  # right as it stands wherever the move is forced
        rows = np.flatnonzero(batch.masks.sum(1) > 1)
        seen, masks = (
            torch.tensor(batch.observations[rows] * scale),
            torch.tensor(batch.masks[rows]),
        )
        logs, _ = judge(seen, masks)
        chosen = logs.exp().multinomial(1)
        choices.append((seen, masks, chosen, logs.gather(1, chosen)))
        actions[rows], actors = chosen[:, 0], batch.actors[rows]
        batch.step(actions)
        outcomes.append((rows, actors, batch.rewards.copy(), batch.dones.copy()))
    final, earned = np.full_like(batch.rewards, np.nan), []
    for rows, actors, rewards, dones in reversed(outcomes):
        final[dones] = rewards[dones]
        earned.insert(0, torch.tensor(final[rows, actors] / POINTS))
    return [*map(torch.cat, zip(*choices, strict=True)), torch.cat(earned)]


def learn(seen, masks, chosen, old_logs, earned):
    """One pass of proximal policy optimisation."""
    finished = earned.isfinite().nonzero()[:, 0]
    for rows in finished[torch.randperm(len(finished))].tensor_split(len(finished) // MINIBATCH):
        logs, values = judge(seen[rows], masks[rows])
        error = earned[rows] - values
        ratio = (logs.gather(1, chosen[rows]) - old_logs[rows]).exp()[:, 0]
        gain = torch.min(ratio * error.detach(), ratio.clamp(0.8, 1.2) * error.detach())
        entropy = -(logs.exp() * logs).sum(1)
        optimiser.zero_grad()
        (0.25 * error**2 - gain - 0.01 * entropy).mean().backward()
        optimiser.step()


for number in range(1, ROUNDS + 1):
    learn(*play())
    schedule.step()
    print(f"\rround {number} of {ROUNDS}", end="\n" if number == ROUNDS else "", flush=True)

weights = [each.detach().numpy() for each in network.parameters()]
np.savez("policy.npz", weights[0] * scale, *weights[1:])
