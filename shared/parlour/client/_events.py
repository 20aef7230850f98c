"""What a table handle reports. A change carries the old value; the handle has the new one."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

from parlour._text import snake_case
from parlour.messages.games import GameNotice
from parlour.messages.results import Stats
from parlour.messages.tables import ChatLine, Seat

State: TypeAlias = Literal["created", "connected", "waiting", "playing", "done"]


class Place(NamedTuple):
    """A seat, or a place among the spectators."""

    is_spectator: bool
    number: int


def _tag(name: str) -> str:
    return snake_case(name.removesuffix("Event"))


class TableEvent(msgspec.Struct, frozen=True, tag=_tag, tag_field="type"):
    """Any of the events below."""


class StateEvent(TableEvent, frozen=True):
    """The table's state changed."""

    old: State
    new: State


class ServerEvent(TableEvent, frozen=True):
    """The game's engine is ready."""


class PlayerEvent(TableEvent, frozen=True):
    """This account's own place changed. None means that it is not at the table."""

    old: Place | None
    new: Place | None


class SeatEvent(TableEvent, frozen=True):
    """A seat changed."""

    number: int
    old: Seat
    new: Seat


class SpectatorEvent(TableEvent, frozen=True):
    """A spectator came or went."""

    number: int
    old: str | None
    new: str | None


class HostEvent(TableEvent, frozen=True):
    """The host's role passed on."""

    old: str | None
    new: str | None


class ChatEvent(TableEvent, frozen=True):
    """Something was said, perhaps before one came, or by someone who has since left."""

    line: ChatLine


class StatsEvent(TableEvent, frozen=True):
    """The statistics of someone at the table changed, or are known for the first time."""

    old: Stats | None
    new: Stats


class GameEvent(TableEvent, frozen=True):
    """A message from the engine, without the game's events that were reported before."""

    notice: GameNotice


class ErrorEvent(TableEvent, frozen=True):
    """Something went wrong that no call was waiting for. The handle keeps trying."""

    code: str
    message: str
