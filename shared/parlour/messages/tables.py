"""The messages of the table manager."""

from typing import Annotated, Any, Final, Literal, TypeAlias

import msgspec

from parlour.messages import Id, Message, Reply, Request
from parlour.record import Record

MAX_GAMES: Final = 10_000
MAX_SECONDS: Final = 86_400

_Seconds: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS)]


class TimeControl(msgspec.Struct, frozen=True):
    """Seconds for each move, in a bank for the whole game, and on top for a first move."""

    move: Annotated[float, msgspec.Meta(ge=0.01, le=MAX_SECONDS)] = 2.0
    bank: _Seconds = 10.0
    startup: _Seconds = 10.0


class Table(msgspec.Struct, kw_only=True):
    """A table as anyone may see it."""

    id: str
    game: str
    options: dict[str, Any]
    host: str
    state: Literal["waiting", "playing", "done"]
    seats: list[str | None]
    strict: bool
    time: TimeControl
    chosen_deal: bool
    games: int
    played: int = 0
    game_id: str | None = None
    """The game in play, or else the last one."""


class CreateTable(Request, kw_only=True):
    """Open a table, which starts as soon as its seats are full."""

    game: Id
    players: int | None = None
    options: dict[str, Any] = {}
    seats: Annotated[list[Id | None], msgspec.Meta(max_length=16)] = []
    """House bots such as `parlour.random`, the host, or null. An operator may seat anyone."""
    games: Annotated[int, msgspec.Meta(ge=1, le=MAX_GAMES)] = 1
    strict: bool = True
    time: TimeControl | None = None
    seed: Id | None = None


class ListTables(Request, kw_only=True):
    """Ask for the tables that are not done."""


class GetTable(Request, kw_only=True):
    """Ask for one table."""

    table: Id


class JoinTable(Request, kw_only=True):
    """Take an open seat."""

    table: Id
    seat: int | None = None
    live: bool = False
    """Hear of every event as it happens, not only on one's turn."""
    views: bool = False
    """Get a ready-made view with the events."""


class StartTable(Request, kw_only=True):
    """As the host, give the open seats to house bots and begin."""

    table: Id


class CloseTable(Request, kw_only=True):
    """As the host, end the table. A game in play is aborted."""

    table: Id


class GetRecord(Request, kw_only=True):
    """Ask for the record of a finished game that one played."""

    game_id: Id


class TableFound(Reply, kw_only=True):
    """A table, as the request left it."""

    table: Table


class TablesListed(Reply, kw_only=True):
    """The tables that were asked for."""

    tables: list[Table]


class RecordFound(Reply, kw_only=True):
    """The record that was asked for."""

    record: Record


class TableChanged(Message, kw_only=True):
    """Sent to the players at a table."""

    table: Table


TableCommand: TypeAlias = (
    CreateTable | ListTables | GetTable | JoinTable | StartTable | CloseTable | GetRecord
)
TableNotice: TypeAlias = TableFound | TablesListed | RecordFound | TableChanged
