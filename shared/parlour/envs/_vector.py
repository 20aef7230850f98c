"""One seat of many games, as a vector environment of Gymnasium's."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from parlour.envs._actions import illegal_action
from parlour.envs._games import Games, read_actions
from parlour.envs._python_batch import FORFEIT
from parlour.envs._spaces import observation_box
from parlour.errors import ErrorCode, ParlourError

Array = NDArray[Any]


class SeatVectorEnv(VectorEnv[Any, Any, Any]):
    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, games: Games) -> None:
        self.encoding, self.is_compiled = games.task.encoding, games.is_compiled
        self.num_envs = len(games.arrays.actors)
        self.single_observation_space = observation_box(self.encoding)
        self.single_action_space = Discrete(len(self.encoding.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._games, self._earned = games, np.zeros(self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ParlourError(ErrorCode.BAD_OPTION, "the games can only be reset all at once")
        super().reset(seed=seed)
        self._games.reset(int(self.np_random.integers(2**63)))
        self._earned.fill(0)
        return self._games.arrays.observations.copy(), self._info()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        games, arrays = self._games, self._games.arrays
        given = read_actions(actions, self.num_envs)
        for row in np.flatnonzero((given < 0) | (given >= len(self.encoding.actions))):
            raise illegal_action(self.encoding, int(given[row]), f"row {row}: ")
        # Gymnasium's tools take actions without regard to the mask, so this may not raise.
        forfeited = ~(arrays.masks[np.arange(self.num_envs), given] | arrays.dones)
        games.step(np.where(forfeited, FORFEIT, given.astype(np.int64)))
        rewards = np.where(forfeited, games.task.worst_reward - self._earned, arrays.rewards[:, 0])
        self._earned = np.where(arrays.dones, 0, self._earned + rewards)
        truncated, info = np.zeros_like(forfeited), self._info(forfeited=forfeited)
        return arrays.observations.copy(), rewards, arrays.dones.copy(), truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The masks. A game that has just ended ignores its action, and so allows any."""
        return self._games.arrays.masks | self._games.arrays.dones[:, None]

    def _info(self, **more: Array) -> dict[str, Any]:
        """Gymnasium pairs each key with one that says which games have it."""
        info = {"action_mask": self.action_masks().view(np.int8), **more}
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
