"""Many games, stepped in one call."""

from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour.envs._actions import illegal_action
from parlour.envs._python_batch import BatchArrays, PythonBatch
from parlour.envs._saved_games import SavedGames
from parlour.envs._task import Task, seeded, whole_number
from parlour.errors import ErrorCode, ParlourError
from parlour.kernel._compiled import Compiled, extension

SIZES: Final = range(1, 2**20 + 1)
THREADS: Final = range(1, 65)


class Batch:
    """`size` games in which the caller plays every seat. A game that ends is begun again.

    The arrays have a row for each game, and are written in place: copy what you keep. A seed gives
    the same games with any number of threads. `options` are the game's, and its encoding's.
    """

    def __init__(
        self,
        game: str,
        size: int,
        *,
        players: int | None = None,
        seed: int | None = None,
        threads: int = 1,
        **options: object,
    ) -> None:
        task = self._task = Task.read(game, players, options)
        size, threads = whole_number("size", size, SIZES), whole_number("threads", threads, THREADS)
        self.encoding = task.encoding
        """The game's `Encoding`, which names the actions and the fields."""
        self.observations = np.zeros((size, task.encoding.size), np.float32)
        """What the seat to move knows."""
        self.masks = np.zeros((size, len(task.encoding.actions)), np.bool_)
        """Whether each action is legal."""
        self.rewards = np.zeros((size, task.players), np.float32)
        """What the last step added to each seat's score. It is negated where points are bad."""
        self.dones = np.zeros(size, np.bool_)
        """Whether the last step ended a game. If so, the observation is from the next game."""
        self.actors = np.zeros(size, np.int64)
        """The seat to move."""
        self._actions = np.zeros(size, np.int64)
        self._arrays = BatchArrays(
            self.observations, self.masks, self.rewards, self.dones, self.actors, self._actions
        )
        self._kernel, self._threads = task.kernel(), min(threads, size)
        self.is_compiled = self._kernel is not None
        """False on the slow path, which uses one thread."""
        self._games: Any = (
            self._kernel_batch(self._kernel) if self._kernel else PythonBatch(task, self._arrays)
        )
        self.reset(seed)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_games": SavedGames.of(self._games)} if self._kernel else {})

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        if self._kernel:
            saved = self._games.bytes_for(self._kernel)
            self._games = self._kernel_batch(self._kernel)
            self._games.restore(saved)

    def reset(self, seed: int | None = None) -> None:
        """Begin every game afresh."""
        if not self._games.reset(seeded(seed).getrandbits(64)):
            raise self._task.has_no_moves()
        self.rewards.fill(0)
        self.dones.fill(False)

    def step(self, actions: ArrayLike) -> None:
        """Take one action in each game. If one is illegal, none is taken."""
        given = np.asarray(actions)
        if given.shape != self._actions.shape or given.dtype.kind not in "iu":
            raise ParlourError(
                ErrorCode.ILLEGAL_ACTION,
                f"actions must be integers of the shape {self._actions.shape}, "
                f"not {given.dtype} of the shape {given.shape}",
            )
        self._actions[:] = given
        if (row := self._games.step()) is not None:
            raise illegal_action(self.encoding, int(given[row]), f"row {row}: ")

    def sample(self) -> NDArray[np.int64]:
        """A random legal action for each game."""
        self._games.sample()
        return self._actions.copy()

    def _kernel_batch(self, kernel: Compiled[Any]) -> Any:
        size, lowest_wins = len(self.actors), self._task.game.lowest_wins
        return extension("parlour.kernel").KernelBatch(
            kernel.start(), size, self._threads, lowest_wins, self._arrays
        )
