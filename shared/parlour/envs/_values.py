"""What the house bot `search` thinks that each action is worth."""

from collections.abc import Iterable
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from parlour._house.bots import MAX_FACTOR
from parlour._house.coach import coach_of
from parlour._system.barred_bots import are_house_bots_barred, house_bots_barred
from parlour.envs._batch import Batch
from parlour.envs._position import Position, position_in
from parlour.envs._task import Task, encoding_of, whole_number
from parlour.envs._turns import Choice, choice_after
from parlour.errors import ErrorCode, ParlourError
from parlour.kernel._compiled import Compiled, extension
from parlour.kernel._search import KernelSearcher, weights_of
from parlour.registry import find_game
from parlour.turn import Turn


def search_values(
    source: Batch | Position | Turn[Any],
    budget: int | None = None,
    chosen: Iterable[SupportsIndex] = (),
    **settings: object,
) -> NDArray[np.float32]:
    """For each action, how far `search` judges it behind the best, in the unit of the rewards.

    The best has 0. One that is illegal, or that `search` never plays, has minus infinity. It uses
    only what the seat to move knows. A batch gives a row for each game. `chosen` and `settings` are
    for a turn, as in `encode`.
    """
    if are_house_bots_barred():
        raise house_bots_barred()
    if isinstance(source, Turn):
        game = find_game(source.game)
        encoding = encoding_of(game, source.players, source.options, settings)
        task = Task(game, source.players, source.options, encoding, settings)
        return values_of_choice(task, choice_after(source, chosen, settings), budget)
    if not isinstance(source, Batch | Position) or settings or list(chosen):
        message = "give a batch or a state by itself, or else a turn"
        raise ParlourError(ErrorCode.BAD_OPTION, message)
    if isinstance(source, Position):
        return _in_kernel(source, _kernel_budget(source._task, budget))
    games = source._games
    if not games.is_compiled:
        rows = games.rows.rows.values()
        return np.stack([values_of_choice(games.task, row.choice, budget) for row in rows])
    values = np.empty(source.masks.shape, np.float32)
    games.rows.value_actions(_kernel_budget(games.task, budget), values)
    values /= source.encoding.reward_unit
    return values


def values_of_choice(task: Task, choice: Choice, budget: int | None) -> NDArray[np.float32]:
    budget, search, turn = read_budget(task, budget), coach_of(task.game.name), choice.turn
    if choice.move is not None:
        raise ParlourError(ErrorCode.ILLEGAL_ACTION, f"the move '{choice.move}' is complete")
    if isinstance(search, KernelSearcher) and isinstance(task.encoding, Compiled):
        position = position_in(task, turn.view, turn.rng)
        for action in choice.chosen:
            position.step(action)
        return _in_kernel(position, budget)
    encoding, legal = task.encoding, choice.legal
    values = np.full(len(encoding.actions), -np.inf, np.float32)
    lags: dict[str, float] = {}
    # Such a search tries a few moves of its own, and any one more that it is asked about.
    for action in legal:
        move = encoding.move(turn.view, turn.legal, [*choice.chosen, action])
        if move is not None and move not in lags:
            estimates = search.appraise(turn, budget, move)
            lags = {each.move: each.value - estimates[0].value for each in estimates} | lags
        if move is not None:
            values[action] = lags[move] / encoding.reward_unit
    return values - values.max() if lags else values


def read_budget(task: Task, budget: int | None) -> int:
    usual = coach_of(task.game.name).budget
    allowed = range(1, MAX_FACTOR * usual + 1)
    return usual if budget is None else whole_number("budget", budget, allowed)


def _kernel_budget(task: Task, budget: int | None) -> int:
    if not isinstance(coach_of(task.game.name), KernelSearcher):
        raise ParlourError(
            ErrorCode.UNKNOWN_BOT,
            f"the search of {task.game.name} is not in its kernel, so it needs a turn; give one, "
            "or give `dataset` a budget",
        )
    return read_budget(task, budget)


def _in_kernel(position: Position, budget: int) -> NDArray[np.float32]:
    """The seed is the seat's key, so the same knowledge always gets the same values."""
    kernel = position._task.kernel
    values = np.empty(len(kernel.actions), np.float32)
    seed = Random(position.key(max(0, position.actor))).getrandbits(64)
    weights = weights_of(kernel.package)
    extension("parlour.kernel").value_actions(position._state, weights, seed, budget, values)
    values /= kernel.reward_unit
    return values
