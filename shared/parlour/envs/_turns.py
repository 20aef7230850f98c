"""Turns a turn at a real table into numbers, and actions back into a move."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour.encoding import Encoding
from parlour.envs._actions import read_action
from parlour.envs._task import encoding_of
from parlour.errors import ErrorCode, ParlourError
from parlour.registry import find_game
from parlour.turn import Bot, Turn

Observed: TypeAlias = tuple[NDArray[np.float32], NDArray[np.bool_]]
Policy: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.bool_]], SupportsIndex]


class Choice:
    """A move that is being chosen, one action at a time."""

    def __init__(self, turn: Turn[Any], encoding: Encoding[Any]) -> None:
        self.move: str | None = None
        self.turn, self._encoding = turn, encoding
        self._chosen: list[int] = []

    def legal(self) -> Sequence[int]:
        if self.move is not None:
            return []
        return self._encoding.legal(self.turn.view, self.turn.legal, self._chosen)

    def observe(self) -> Observed:
        encoding = self._encoding
        observation = np.zeros(encoding.size, np.float32)
        encoding.observe(self.turn.view, self._chosen, encoding.split(observation))
        mask = np.zeros(len(encoding.actions), np.bool_)
        mask[self.legal()] = True
        return observation, mask

    def add(self, action: SupportsIndex) -> None:
        self._chosen.append(read_action(self._encoding, action, self.legal()))
        self.move = self._encoding.move(self.turn.view, self.turn.legal, self._chosen)


def _choice(
    turn: Turn[Any], chosen: Iterable[SupportsIndex], settings: Mapping[str, object]
) -> Choice:
    choice = Choice(turn, encoding_of(find_game(turn.game), turn.players, turn.options, settings))
    for action in chosen:
        choice.add(action)
    return choice


def encode(turn: Turn[Any], chosen: Iterable[SupportsIndex] = (), **settings: object) -> Observed:
    """The observation and the mask, as in training.

    `chosen` are the actions so far of a move that takes several. `settings` are the encoding's.
    """
    choice = _choice(turn, chosen, settings)
    if choice.move is not None:
        raise ParlourError(ErrorCode.ILLEGAL_ACTION, f"the move '{choice.move}' is complete")
    return choice.observe()


def decode(turn: Turn[Any], *actions: SupportsIndex, **settings: object) -> str | None:
    """The move that the actions make, or None if it needs more, as a discard may."""
    return _choice(turn, actions, settings).move


def as_bot(policy: Policy, **settings: object) -> Bot:
    """A bot that asks `policy(observation, mask)` for actions until they make a move."""
    return partial(_play_by_policy, policy, settings)  # unlike a closure, it can be pickled


def _play_by_policy(policy: Policy, settings: Mapping[str, object], turn: Turn[Any]) -> str:
    choice = _choice(turn, (), settings)
    while choice.move is None:
        choice.add(policy(*choice.observe()))
    return choice.move
