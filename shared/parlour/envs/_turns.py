"""Turns a turn at a real table into numbers, and actions back into a move."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour._text import printable
from parlour.encoding import Encoding
from parlour.envs._actions import read_action
from parlour.envs._task import encoding_of
from parlour.errors import ErrorCode, ParlourError
from parlour.registry import find_game
from parlour.turn import Bot, Turn

Observed: TypeAlias = tuple[NDArray[np.float32], NDArray[np.bool_]]
Policy: TypeAlias = Callable[..., Any]
"""Takes observations, masks and perhaps `rng`. A batched one has a row of each for every game."""


class Choice:
    """A move that is being chosen, one action at a time."""

    def __init__(self, turn: Turn[Any], encoding: Encoding[Any]) -> None:
        self.move: str | None = None
        self.turn, self.encoding = turn, encoding
        self.chosen: list[int] = []
        self._view = turn.view
        self.legal: Sequence[int] = encoding.legal(self._view, turn.legal, [])
        """The actions that may come next. There are none once the move is whole."""

    def observe(self) -> Observed:
        encoding = self.encoding
        observation = np.zeros(encoding.size, np.float32)
        encoding.observe(self._view, self.chosen, encoding.split(observation))
        mask = np.zeros(len(encoding.actions), np.bool_)
        mask[self.legal] = True
        return observation, mask

    def add(self, action: SupportsIndex) -> None:
        encoding, so_far = self.encoding, (self._view, self.turn.legal, self.chosen)
        self.chosen.append(read_action(encoding, action, self.legal))
        self.move = encoding.move(*so_far)
        self.legal = encoding.legal(*so_far) if self.move is None else []


def choice_after(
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
    choice = choice_after(turn, chosen, settings)
    if choice.move is not None:
        raise ParlourError(ErrorCode.ILLEGAL_ACTION, f"the move '{choice.move}' is complete")
    return choice.observe()


def decode(turn: Turn[Any], *actions: SupportsIndex, **settings: object) -> str | None:
    """The move that the actions make, or None if it needs more, as a discard may."""
    return choice_after(turn, actions, settings).move


def as_bot(policy: Policy, *, identity: str | None = None, **settings: object) -> Bot:
    """A bot that asks `policy(observation, mask)` for actions until they make a move.

    If the policy has a parameter `rng`, it is given a NumPy generator that the turn seeds. Give the
    `encoding.identity` of its training, and the bot refuses a table that is encoded otherwise.
    """
    return PolicyBot(policy, identity, settings)


class PolicyBot:
    def __init__(
        self, policy: Policy, identity: str | None, settings: Mapping[str, object]
    ) -> None:
        self.policy, self.identity, self.settings = policy, identity, settings
        self.wants_rng = has_rng_parameter(policy)

    def __call__(self, turn: Turn[Any]) -> str:
        choice = choice_after(turn, (), self.settings)
        require_identity(self.identity, choice.encoding)
        extra = {"rng": np.random.default_rng(turn.rng.getrandbits(64))} if self.wants_rng else {}
        while choice.move is None:
            choice.add(self.policy(*choice.observe(), **extra))
        return choice.move


def has_rng_parameter(policy: Callable[..., Any]) -> bool:
    try:
        return "rng" in inspect.signature(policy).parameters
    except ValueError:  # a function that is written in C may have no signature
        return False


def require_identity(identity: str | None, encoding: Encoding[Any]) -> None:
    if identity not in (None, encoding.identity):
        message = f"the policy is for {printable(str(identity), 200)}; this is {encoding.identity}"
        advice = "give the game, the players and the settings of its training"
        raise ParlourError(ErrorCode.BAD_OPTION, f"{message}; {advice}")
