"""What a Python bot is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Generic, TypeAlias, TypeVar, cast

from parlour._protocol.view_builder import ViewBuilder
from parlour.events import Event
from parlour.game import Score, View
from parlour.messages.games import YourTurn
from parlour.moves import random_move

ViewT = TypeVar("ViewT", bound=View)


class RefereeFault(Exception):
    """Parlour's own code failed while it served a bot, which is therefore not to blame."""


class Turn(Generic[ViewT]):
    """One question to a bot, which answers with a move."""

    def __init__(self, asked: YourTurn, builder: ViewBuilder) -> None:
        self.game = asked.game
        """The game's name."""
        self.seat = asked.seat
        """The bot's seat. The first is 0."""
        self.prompt = asked.prompt
        """What is asked for, in words."""
        self.legal = asked.legal
        """The legal moves, each a `Legal`."""
        self.default = asked.default
        """One legal move."""
        self.time_left = asked.time_left
        """The seconds left for this move, the bank included."""
        self._asked = asked
        self._builder = builder

    @property
    def moves(self) -> list[str]:
        """The legal moves that are complete as they stand: all but a `Pick` or an `Amount`."""
        return [move for move in self.legal if isinstance(move, str)]

    @property
    def players(self) -> int:
        """How many seats the table has."""
        return self._builder.players

    @property
    def options(self) -> Any:
        """The table's `Options`, with defaults in place of the secret ones."""
        return self._builder.options

    @property
    def view(self) -> ViewT:
        """What this seat knows. Read it, but do not change it."""
        try:
            return cast("ViewT", self._builder.view)
        except Exception as error:
            raise RefereeFault("the view could not follow the events") from error

    @property
    def events(self) -> list[Event]:
        """What happened since the seat's last turn, its own move included."""
        return self._builder.read(self._asked.events)

    @cached_property
    def rng(self) -> Random:
        """A generator that repeats when the game's seed does."""
        return Random(self._asked.seed)

    def random_move(self) -> str:
        """A legal move at random, from `rng`."""
        return random_move(self.legal, self.rng)


@dataclass(frozen=True)
class Result(Generic[ViewT]):
    """The end of a game, given to a bot class that has a `game_over` method."""

    seat: int
    scores: list[Score]
    events: list[Event]
    """What happened since the seat's last turn."""
    view: ViewT


Bot: TypeAlias = Callable[[Turn[Any]], str]
"""A function that is given a `Turn` and returns a move."""
