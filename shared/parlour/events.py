"""The events that all games share. A game adds its own for chance and for consequences."""

from typing import ClassVar

import msgspec

from parlour._text import snake_case


class Event(msgspec.Struct, frozen=True, tag=snake_case, tag_field="type"):
    """Something that happened in a game. Its `type` in JSON is the class name in snake case."""

    milestone: ClassVar[bool] = False
    """Whether a replay marks this event, and draws the table after it."""


class Moved(Event, frozen=True, gc=False):
    """A seat made a move."""

    seat: int
    move: str


class Ejected(Event, frozen=True, gc=False):
    """A player broke a contract and lost the seat."""

    seat: int
    contract: str
