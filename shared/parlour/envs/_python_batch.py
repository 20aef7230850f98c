"""The slow path: a batch at the referee's tables, with the methods of a kernel's batch."""

from dataclasses import dataclass
from random import Random
from typing import Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from parlour._agent.interface import Agent
from parlour.envs._opponents import CallableOpponent, OpenTable
from parlour.envs._plan import LEARNER, BatchedPolicy, HouseBot, Plan
from parlour.envs._task import MAX_EMPTY_GAMES, Task
from parlour.envs._turns import Choice
from parlour.game import OVER, Score

# As in batch.h.
FORFEIT: Final = -1
STUCK: Final = -2


class BatchArrays(NamedTuple):
    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    dones: NDArray[np.bool_]
    actors: NDArray[np.int64]
    actions: NDArray[np.int64]

    @classmethod
    def zeros(cls, task: Task, size: int) -> Self:
        return cls(
            np.zeros((size, task.encoding.size), np.float32),
            np.zeros((size, len(task.encoding.actions)), np.bool_),
            np.zeros((size, task.players), np.float32),
            np.zeros(size, np.bool_),
            *(np.zeros(size, np.int64) for _ in range(2)),
        )


@dataclass
class Row:
    """One game of a batch."""

    table: OpenTable
    number: int
    """How many games the row had before this one."""
    turn: int
    rewarded: list[Score]
    choice: Choice | None = None
    """The move that is being chosen. It is None once the game is over."""
    role: int | None = LEARNER
    was_asked: bool = False


class PythonBatch:
    def __init__(self, plan: Plan, arrays: BatchArrays) -> None:
        self._plan, self._task, self._arrays, self._roles = plan, plan.task, arrays, plan.roles
        self.rows: dict[int, Row] = {}
        self._seed, self._sampling = 0, Random()

    def reset(self, seed: int) -> int | None:
        self.abandon()
        self._seed = seed
        self._sampling.seed(seed)
        for index in range(len(self._arrays.actors)):
            if not self._begin_row(index, 0):
                return STUCK
        return None

    def step(self, role: int) -> int | None:
        actions = self._arrays.actions.tolist()
        waiting = {index: row for index, row in self.rows.items() if row.role == role}
        may_forfeit = role == LEARNER and not self._plan.is_endless
        for index, row in waiting.items():
            is_forfeit = may_forfeit and actions[index] == FORFEIT
            if row.choice and not is_forfeit and actions[index] not in row.choice.legal:
                return index
        is_fine = all(self._step_row(index, actions[index]) for index in waiting)
        return None if is_fine else STUCK

    def sample(self) -> None:
        for index, row in self.rows.items():
            legal = sorted(row.choice.legal) if row.choice else [0]
            self._arrays.actions[index] = self._sampling.choice(legal)

    def abandon(self) -> None:
        """End the games where they stand, and tell the bots."""
        while self.rows:
            self.rows.popitem()[1].table.abandon()

    def _step_row(self, index: int, action: int) -> bool:
        row = self.rows[index]
        if row.choice is None:
            return self._begin_row(index, row.number + 1)
        if action == FORFEIT:
            row.table.abandon()
            row.choice = None
        else:
            self._take(row, row.choice, action)
        return self._go_on(index)

    def _begin_row(self, index: int, number: int) -> bool:
        self._arrays.rewards[index], self._arrays.dones[index] = 0, False
        self._begin_game(index, number)
        return self._go_on(index)

    def _begin_game(self, index: int, number: int) -> None:
        task, rng = self._task, Random(f"{self._seed} {index} {number}")
        turn, agents = rng.choice(task.turns), dict[int, Agent]()
        for seat, player in enumerate(self._plan.seats):
            if player is not None and not isinstance(player, BatchedPolicy):
                agent = CallableOpponent(player.bot) if isinstance(player, HouseBot) else player
                agents[(seat - turn) % task.players] = agent
        table = OpenTable(task.turned(turn), agents, rng.getrandbits(63))
        row = self.rows[index] = Row(table, number, turn, [0] * task.players)
        self._await_turn(row)

    def _await_turn(self, row: Row) -> None:
        row.choice, row.role = None, LEARNER
        if turn := row.table.next_turn():
            row.choice = Choice(turn, self._task.encoding)
            row.role = self._roles[(turn.seat + row.turn) % self._task.players]

    def _take(self, row: Row, choice: Choice, action: int) -> None:
        choice.add(action)
        if choice.move is not None:
            row.table.play(choice.move)
            self._await_turn(row)

    def _skip_forced(self, row: Row) -> None:
        while row.choice and (row.role != LEARNER or self._plan.skips_forced):
            if len(legal := row.choice.legal) > 1:
                return
            self._take(row, row.choice, legal[0])

    def _go_on(self, index: int) -> bool:
        """Play on until a seat is to be asked, as `go_on` does in batch.c."""
        for _ in range(MAX_EMPTY_GAMES + 1):
            self._skip_forced(row := self.rows[index])
            is_final = row.was_asked or LEARNER not in self._roles
            if row.role == LEARNER and is_final:
                self._write_rewards(index, row)
            if row.choice or (is_final and not self._plan.is_endless):
                row.was_asked |= row.role == LEARNER
                self._write_turn(index, row)
                return True
            self._begin_game(index, row.number + 1)
        return False

    def _write_rewards(self, index: int, row: Row) -> None:
        scores = list(row.table.scores())
        gains = [new - old for new, old in zip(scores, row.rewarded, strict=True)]
        self._arrays.rewards[index], row.rewarded = self._task.rewards(gains, row.turn), scores
        self._arrays.dones[index] = row.choice is None

    def _write_turn(self, index: int, row: Row) -> None:
        arrays = self._arrays
        if row.choice is None:
            arrays.observations[index], arrays.masks[index], arrays.actors[index] = 0, False, OVER
        else:
            arrays.observations[index], arrays.masks[index] = row.choice.observe()
            arrays.actors[index] = (row.choice.turn.seat + row.turn) % self._task.players
