"""The games behind every batch, on a kernel or on the Python rules, with their batched policies."""

from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour._house.bots import searcher
from parlour.envs._actions import illegal_action
from parlour.envs._plan import LEARNER, POLICY, BatchedPolicy, Plan
from parlour.envs._python_batch import STUCK, BatchArrays, PythonBatch
from parlour.envs._saved_games import SavedGames
from parlour.envs._task import seeded, whole_number
from parlour.errors import ErrorCode, ParlourError
from parlour.kernel._compiled import extension
from parlour.kernel._search import KernelSearcher, weights_of

SIZES: Final = range(1, 2**20 + 1)
THREADS: Final = range(1, 65)


class Games:
    """After a reset or a step, every row waits for a learner, or its game is over."""

    def __init__(self, plan: Plan, size: int, threads: int = 1) -> None:
        size, threads = whole_number("size", size, SIZES), whole_number("threads", threads, THREADS)
        self.plan, self.task, self._threads = plan, plan.task, min(threads, size)
        self.arrays = BatchArrays.zeros(plan.task, size)
        self.is_compiled = plan.missing_kernel() is None
        self.rows: Any = self._in_kernel() if self.is_compiled else PythonBatch(plan, self.arrays)
        """A `KernelBatch` or a `PythonBatch`, which have the same methods."""
        # The actor of a finished game is -2, so the table of seats has two more places.
        policies = dict.fromkeys(each for each in plan.seats if isinstance(each, BatchedPolicy))
        self._policies = [
            (policy, np.array([each is policy for each in (*plan.seats, None, None)]))
            for policy in policies
        ]
        self._rng, self._is_ready = np.random.default_rng(0), False

    def __getstate__(self) -> dict[str, Any]:
        if not self.is_compiled:
            return vars(self)
        return vars(self) | {"rows": SavedGames.of(self.rows) if self._is_ready else None}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        if self.is_compiled:
            saved = self.rows and self.rows.bytes_for(self.task.kernel)
            self.rows = self._in_kernel()
            if saved:
                self.rows.restore(saved)

    def reset(self, seed: int | None) -> None:
        rng, self._is_ready = seeded(seed), False
        fault = self.rows.reset(rng.getrandbits(64))
        if self._policies:
            self._rng = np.random.default_rng(rng.getrandbits(64))
        self._play_policies(fault)

    def step(self, actions: ArrayLike) -> None:
        """Take the learners' actions. If one is illegal, none is taken."""
        if not self._is_ready:
            message = "the games are not begun, or a step has failed; call reset"
            raise ParlourError(ErrorCode.NOT_PLAYING, message)
        self.arrays.actions[:] = given = read_actions(actions, len(self.arrays.actions))
        self._is_ready = False
        fault = self.rows.step(LEARNER)
        if fault not in (None, STUCK):
            self._is_ready = True
            raise illegal_action(self.task.encoding, int(given[fault]), f"row {fault}: ")
        self._play_policies(fault)

    def _play_policies(self, fault: int | None) -> None:
        arrays = self.arrays
        while fault is None and self._ask_policies():
            fault = self.rows.step(POLICY)
        if fault == STUCK:
            raise self.task.has_no_moves()
        if fault is not None:
            where = f"the policy in seat {arrays.actors[fault]}: "
            raise illegal_action(self.task.encoding, int(arrays.actions[fault]), where)
        self._is_ready = True

    def _ask_policies(self) -> bool:
        """Write the actions of the rows that wait for a policy. Return whether there are any."""
        arrays, was_asked = self.arrays, False
        for policy, is_its_seat in self._policies:
            if len(rows := np.flatnonzero(is_its_seat[arrays.actors])):
                actions = policy.act(arrays.observations[rows], arrays.masks[rows], self._rng)
                arrays.actions[rows] = read_actions(actions, len(rows), "a policy's actions")
                was_asked = True
        return was_asked

    def _in_kernel(self) -> Any:
        plan, task = self.plan, self.task
        has_search = isinstance(searcher(task.game), KernelSearcher)
        return extension("parlour.kernel").KernelBatch(
            starts=tuple(task.turned(turn).kernel.start() for turn in task.turns),
            first_turn=task.turns[0],
            size=len(self.arrays.actors),
            threads=self._threads,
            arrays=self.arrays,
            roles=tuple(plan.roles),
            weights=weights_of(task.kernel.package) if has_search else None,
            reward_unit=task.reward_unit,
            skips_forced=plan.skips_forced,
            is_endless=plan.is_endless,
        )


def read_actions(actions: ArrayLike, count: int, name: str = "actions") -> NDArray[Any]:
    given = np.asarray(actions)
    if given.shape != (count,) or given.dtype.kind not in "iu":
        raise ParlourError(
            ErrorCode.ILLEGAL_ACTION,
            f"{name} must be integers of the shape ({count},), one for each row, "
            f"not {given.dtype} of the shape {given.shape}",
        )
    return given
