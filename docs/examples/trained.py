import numpy as np

from parlour import envs

saved = dict(np.load("policy.npz"))
identity = str(saved.pop("identity"))
W1, B1, W2, B2, W3, B3 = saved.values()


def policy(observation, mask):
    hidden = np.maximum(np.maximum(observation @ W1 + B1, 0) @ W2 + B2, 0)
    return np.where(mask, (hidden @ W3 + B3)[:-1], -np.inf).argmax()


play = envs.as_bot(policy, identity=identity)
