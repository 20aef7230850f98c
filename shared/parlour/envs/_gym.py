"""One seat against others, as an environment of Gymnasium's."""

from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from parlour.envs._actions import read_action
from parlour.envs._games import Games
from parlour.envs._opponents import CallableOpponent, ProcessOpponent
from parlour.envs._plan import Plan, Player
from parlour.envs._python_batch import FORFEIT
from parlour.envs._spaces import observation_box
from parlour.envs._task import Task


class SeatEnv(Env[NDArray[np.float32], Any]):
    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        task: Task,
        opponents: Sequence[Player | None],
        seat: int | None,
        render_mode: str | None,
    ) -> None:
        self.encoding, self.render_mode = task.encoding, render_mode
        self.observation_space = observation_box(task.encoding)
        self.action_space = Discrete(len(task.encoding.actions))
        self._task, self._opponents, players = task, opponents, [None, *opponents]
        self._games = {}
        """A batch of one game for each seat that the learner may take."""
        for each in range(task.players) if seat is None else [seat]:
            seats = players[-each:] + players[:-each]
            plan = Plan(task, seats, is_endless=False, needs_views=bool(render_mode))
            self._games[each] = Games(plan, 1)
        self._seat, self._is_playing, self._earned = min(self._games), False, 0.0
        self.is_compiled = self._games[self._seat].is_compiled

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self._abandon()
        self._seat = list(self._games)[self.np_random.integers(len(self._games))]
        self._games[self._seat].reset(int(self.np_random.integers(2**63)))
        self._is_playing, self._earned = True, 0.0
        return self._observe()

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise ResetNeeded("no game is in play; call reset")
        games = self._games[self._seat]
        number = read_action(self.encoding, action, range(len(self.encoding.actions)))
        # Gymnasium's tools take actions without regard to the mask, so this may not raise.
        forfeited = not games.arrays.masks[0, number]
        games.step([FORFEIT if forfeited else number])
        reward = float(games.arrays.rewards[0, self._seat])
        if forfeited:
            reward = self._task.worst_reward - self._earned
        self._is_playing, self._earned = not games.arrays.dones[0], self._earned + reward
        observation, info = self._observe()
        return observation, reward, not self._is_playing, False, info | {"forfeited": forfeited}

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib looks for."""
        mask: NDArray[np.bool_] = self._games[self._seat].arrays.masks[0] & self._is_playing
        return mask

    def render(self) -> Any:
        """The table as the learner saw it at its turn, or at the end of the game."""
        row = self._games[self._seat].rows.rows.get(0) if self.render_mode else None
        if row is None or not row.was_asked:
            return None
        seat = (self._seat - row.turn) % self._task.players
        return f"{row.table.view(seat).render()}\nThe learner is seat {seat} of this table."

    def close(self) -> None:
        self._abandon()
        for opponent in self._opponents:
            if isinstance(opponent, CallableOpponent | ProcessOpponent):
                opponent.close()

    def _observe(self) -> tuple[NDArray[np.float32], dict[str, Any]]:
        arrays = self._games[self._seat].arrays
        info = {"action_mask": arrays.masks[0].astype(np.int8), "seat": self._seat}
        return arrays.observations[0].copy(), info

    def _abandon(self) -> None:
        self._is_playing = False
        if not self.is_compiled:
            self._games[self._seat].rows.abandon()
