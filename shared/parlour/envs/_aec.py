"""A game as an environment of PettingZoo's, with an agent in every seat."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from parlour.envs._actions import read_action
from parlour.envs._python_state import PythonState
from parlour.envs._saved_games import SavedGames
from parlour.envs._spaces import observation_box
from parlour.envs._task import MAX_EMPTY_GAMES, Task, seeded
from parlour.game import OVER
from parlour.kernel import KernelState


class TableEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, task: Task, is_compiled: bool, render_mode: str | None) -> None:
        super().__init__()
        self.encoding, self.is_compiled = task.encoding, is_compiled
        name = f"{task.game.name}_v{task.encoding.version}"
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(task.players)]
        actions = len(task.encoding.actions)
        self.action_spaces: dict[str, Discrete[Any]] = {
            agent: Discrete(actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: Dict(
                observation=observation_box(task.encoding),
                action_mask=Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._task, self._rng = task, seeded(None)

    def __getstate__(self) -> dict[str, Any]:
        fields = vars(self).copy()
        if self.is_compiled and "_state" in fields:  # it has none before the first reset
            fields["_state"] = SavedGames.of(fields["_state"])
        return fields

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        if self.is_compiled and "_state" in fields:
            self._state: KernelState | PythonState = fields["_state"].state_for(self._task.kernel)

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._rng = seeded(seed)
        self._begin_game()
        self._rewarded = [0.0] * self._task.players
        self.agents = self.possible_agents.copy()
        self.agent_selection = self._agent_in(self._state.actor)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        seat = (self.possible_agents.index(agent) - self._turn) % self._task.players
        observation = np.empty(self.encoding.size, np.float32)
        self._state.observe(seat, observation)
        mask = np.zeros(len(self.encoding.actions), np.int8)
        if seat == self._state.actor:
            mask[self._state.legal()] = 1
        return {"observation": observation, "action_mask": mask}

    def step(self, action: int | None) -> None:
        state = self._state
        if self.truncations[self.agent_selection]:
            # No game goes on with an empty seat, so it is cut short for everyone.
            self.truncations = dict.fromkeys(self.agents, True)
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        state.step(read_action(self.encoding, action, state.legal()))
        state.deal(self._luck)
        earned = self._task.rewards(state.scores(), self._turn)
        for agent, new, old in zip(self.agents, earned, self._rewarded, strict=True):
            self.rewards[agent] = new - old
        self._rewarded = earned
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        if state.actor == OVER:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self._agent_in(state.actor)

    def render(self) -> str | None:
        """The table as a spectator sees it."""
        if self.render_mode and isinstance(self._state, PythonState):
            return f"{self._state.view(None).render()}\nSeat 0 is {self._agent_in(0)}."
        return None

    def close(self) -> None:
        pass

    def _agent_in(self, seat: int) -> str:
        return self.possible_agents[(seat + self._turn) % self._task.players]

    def _begin_game(self) -> None:
        for _ in range(MAX_EMPTY_GAMES):
            self._turn, self._luck = self._rng.choice(self._task.turns), self._rng.getrandbits(64)
            table = self._task.turned(self._turn)
            self._state = table.kernel.start() if self.is_compiled else PythonState(table)
            self._state.deal(self._luck)
            if self._state.actor != OVER:
                return
        raise self._task.has_no_moves()
