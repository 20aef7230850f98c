"""A game as numbers: a fixed list of actions, and what a seat knows as one array."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar

from parlour.moves import Legal, Pick

if TYPE_CHECKING:
    from numpy.typing import NDArray

ViewT = TypeVar("ViewT")
Arrays: TypeAlias = Mapping[str, "NDArray[Any]"]
"""An observation's fields, by name."""


@dataclass(frozen=True)
class Field:
    """A named part of an observation."""

    name: str
    shape: tuple[int, ...]
    meaning: str
    least: float = 0
    most: float = 1


class Encoding(ABC, Generic[ViewT]):
    """How one kind of table is put into numbers for training.

    A subclass is made from the number of players and the options. Any keyword-only arguments beside
    those are its settings. Some moves take several actions, and `chosen` is the list of those that
    have been made so far.
    """

    version: ClassVar[int]
    """It rises whenever an action or a field changes its place or its meaning."""
    actions: Sequence[str]
    """The name of each action. As a rule it is a move, or one card of a `Pick`."""
    fields: Sequence[Field]
    """The parts of an observation, in order."""
    identity: str
    """The game, the version, the players and the settings, in words. `parlour.envs` sets it."""
    reward_unit: float = 1
    """The points of the score that make a reward of 1."""
    dealer: int | None = None
    """The seat that deals first at a table. Give it if the seats differ in nothing else, and an
    environment draws the dealer for each game, by turning the seats."""

    @abstractmethod
    def observe(self, view: ViewT, chosen: Sequence[int], out: Arrays) -> None:
        """Write what the view's seat knows into `out`, which has an array of zeros for each field.

        It is called only when some seat is to move. If that is another seat, `chosen` is empty.
        """

    def legal(self, view: ViewT, legal: Sequence[Legal], chosen: Sequence[int]) -> list[int]:
        """The actions that are legal now. Override this and `move` for an `Amount` or two picks."""
        names = [] if chosen else [move for move in legal if isinstance(move, str)]
        if pick := _only_pick(legal):
            names += pick.among
        return [action for name in names if (action := self._numbers[name]) not in chosen]

    def move(self, view: ViewT, legal: Sequence[Legal], chosen: Sequence[int]) -> str | None:
        """The move that some legal actions make, or None if it needs more of them."""
        names = [self.actions[action] for action in chosen]
        if names[0] in legal or not (pick := _only_pick(legal)):
            return names[0]
        return pick.move(names) if len(names) == pick.count else None

    def actions_of(self, view: ViewT, legal: Sequence[Legal], move: str) -> list[int]:
        """Return the actions that make a legal move, or that come nearest to it."""
        actions = self.legal(view, legal, [])
        whole = [action for action in actions if self.move(view, legal, [action]) == move]
        return whole or [action for action in actions if self.actions[action] in move.split()[1:]]

    def renumbered(self, options: Any, first: int) -> Any:
        """Return the options as they read if `first` is called seat 0. Only some name seats."""
        return options

    @cached_property
    def size(self) -> int:
        """How many numbers an observation has."""
        return sum(prod(field.shape) for field in self.fields)

    def split(self, observations: NDArray[Any]) -> Arrays:
        """The fields of one observation or of many, by name. They share its memory."""
        arrays, start = {}, 0
        for field in self.fields:
            end = start + prod(field.shape)
            part = observations[..., start:end]
            arrays[field.name], start = part.reshape(*part.shape[:-1], *field.shape), end
        return arrays

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: action for action, name in enumerate(self.actions)}


def _only_pick(legal: Sequence[Legal]) -> Pick | None:
    match [offer for offer in legal if not isinstance(offer, str)]:
        case []:
            return None
        case [Pick() as pick] if pick.count:
            return pick
    raise NotImplementedError(f"an encoding needs its own `legal` and `move` to offer {legal}")


def seats_from(seat: int | None, players: int) -> list[int]:
    """The order in which seats are observed: the observer's own, and then to its left."""
    return [((seat or 0) + place) % players for place in range(players)]
