import numpy as np

from parlour import envs

W1, B1, W2, B2, W3, B3 = np.load("policy.npz").values()


def play(turn):
    observation, mask = envs.encode(turn)
    hidden = np.maximum(W2 @ np.maximum(W1 @ observation + B1, 0) + B2, 0)
    logits = (W3 @ hidden + B3)[:-1]
    return envs.decode(turn, np.where(mask, logits, -np.inf).argmax())
