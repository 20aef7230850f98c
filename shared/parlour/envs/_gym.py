"""One seat against bots, as an environment of Gymnasium's."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from parlour.envs._actions import read_action
from parlour.envs._opponents import OpenSeat, Opponents, agents_for
from parlour.envs._spaces import observation_box
from parlour.envs._task import MAX_EMPTY_GAMES, Task
from parlour.envs._turns import Choice
from parlour.game import Score


class SeatEnv(Env[NDArray[np.float32], Any]):
    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self, task: Task, opponents: Opponents, seat: int | None, render_mode: str | None
    ) -> None:
        self.encoding, self.render_mode = task.encoding, render_mode
        self.observation_space = observation_box(task.encoding)
        self.action_space = Discrete(len(task.encoding.actions))
        self._task, self._seat, self._agents = task, seat, agents_for(task, opponents)
        self._table: OpenSeat | None = None
        self._choice: Choice | None = None
        self._rewarded: Score = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self._abandon()
        task, rng, self._rewarded = self._task, self.np_random, 0
        for _ in range(MAX_EMPTY_GAMES):
            seat = int(rng.integers(task.players)) if self._seat is None else self._seat
            table = self._table = OpenSeat(task, seat, self._agents, int(rng.integers(2**63)))
            if self._await_turn(table):
                return self._observe(table)
        raise task.has_no_moves()

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        task, table, choice = self._task, self._table, self._choice
        if table is None or choice is None:
            raise ResetNeeded("no game is in play; call reset")
        number = read_action(self.encoding, action, range(len(self.encoding.actions)))
        # Gymnasium's tools take actions without regard to the mask, so this may not raise.
        if forfeited := number not in choice.legal():
            self._abandon()
        else:
            choice.add(number)
            if choice.move is not None:
                table.play(choice.move)
                self._await_turn(table)
        score = task.game.worst_score(task.players, task.options) if forfeited else table.score
        reward, self._rewarded = float(task.sign * (score - self._rewarded)), score
        observation, info = self._observe(table)
        return observation, reward, self._choice is None, False, info | {"forfeited": forfeited}

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib looks for."""
        mask = np.zeros(len(self.encoding.actions), np.bool_)
        mask[self._choice.legal() if self._choice else []] = True
        return mask

    def render(self) -> Any:
        """The table as the learner saw it at its turn."""
        return self._choice.turn.view.render() if self.render_mode and self._choice else None

    def close(self) -> None:
        self._abandon()
        for agent in self._agents:
            agent.close()

    def _await_turn(self, table: OpenSeat) -> bool:
        self._choice = None
        if turn := table.next_turn():
            self._choice = Choice(turn, self.encoding)
        return turn is not None

    def _observe(self, table: OpenSeat) -> tuple[NDArray[np.float32], dict[str, Any]]:
        if self._choice is None:
            observation, mask = np.zeros(self.encoding.size, np.float32), self.action_masks()
        else:
            observation, mask = self._choice.observe()
        return observation, {"action_mask": mask.astype(np.int8), "seat": table.seat}

    def _abandon(self) -> None:
        if self._table:
            self._table.abandon()
        self._table = self._choice = None
