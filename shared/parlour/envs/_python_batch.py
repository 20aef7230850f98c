"""The slow path: a batch on the Python rules, with the methods of a kernel's batch."""

from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.envs._python_state import PythonState
from parlour.envs._task import MAX_EMPTY_GAMES, Task
from parlour.game import OVER


class BatchArrays(NamedTuple):
    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    dones: NDArray[np.bool_]
    actors: NDArray[np.int64]
    actions: NDArray[np.int64]


class PythonBatch:
    def __init__(self, task: Task, arrays: BatchArrays) -> None:
        self._task, self._arrays = task, arrays
        self._rewarded: NDArray[Any] = np.zeros(arrays.rewards.shape)
        self._states: dict[int, PythonState] = {}
        self._legal: dict[int, list[int]] = {}
        self._luck, self._sampling = Random(), Random()

    def reset(self, seed: int) -> bool:
        self._luck.seed(seed)
        self._sampling.seed(self._luck.random())
        for row in range(len(self._rewarded)):
            if not any(self._begin_game(row) for _ in range(MAX_EMPTY_GAMES)):
                return False
            self._write_turn(row)
        return True

    def step(self) -> int | None:
        arrays, actions = self._arrays, self._arrays.actions.tolist()
        for row, action in enumerate(actions):
            if action not in self._legal[row]:
                return row
        for row, action in enumerate(actions):
            state = self._states[row]
            state.step(action)
            state.settle(self._luck.getrandbits(64))
            earned = [self._task.sign * score for score in state.scores()]
            arrays.rewards[row], self._rewarded[row] = earned - self._rewarded[row], earned
            arrays.dones[row] = state.actor == OVER
            while self._states[row].actor == OVER:
                self._begin_game(row)
            self._write_turn(row)
        return None

    def sample(self) -> None:
        self._arrays.actions[:] = [self._sampling.choice(legal) for legal in self._legal.values()]

    def _begin_game(self, row: int) -> bool:
        """Begin a game in the row. Return False if it ended before anyone had a move."""
        state = self._states[row] = PythonState(self._task)
        state.settle(self._luck.getrandbits(64))
        self._rewarded[row] = 0
        return state.actor != OVER

    def _write_turn(self, row: int) -> None:
        state, arrays = self._states[row], self._arrays
        self._legal[row] = state.legal()
        arrays.masks[row] = False
        arrays.masks[row, self._legal[row]] = True
        arrays.actors[row] = state.actor
        state.observe(state.actor, arrays.observations[row])
