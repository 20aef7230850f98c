"""The messages of the table manager."""

from datetime import datetime
from typing import Annotated, Any, Final, Literal, TypeAlias

import msgspec

from parlour.game import Score
from parlour.messages import Count, Id, Message, Reply, Request, Secret
from parlour.messages.results import MAX_PAGE, GameSummary, PageSize, ResultCommand, ResultNotice
from parlour.record import Record

MAX_GAMES: Final = 10_000
MAX_SECONDS: Final = 86_400
MAX_INVITED: Final = 1000

_Seconds: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS)]
TableState: TypeAlias = Literal["waiting", "playing", "done"]


class TimeControl(msgspec.Struct, frozen=True):
    """Seconds for each move, in a bank for the whole game, and on top for a first move."""

    move: Annotated[float, msgspec.Meta(ge=0.01, le=MAX_SECONDS)] = 2.0
    bank: _Seconds = 10.0
    startup: _Seconds = 10.0


class Seat(msgspec.Struct, frozen=True):
    """Only an open seat has no name. An abandoned one is held while a substitute plays it."""

    kind: Literal["open", "bot", "player", "reserved", "abandoned"] = "open"
    name: str | None = None


class Table(msgspec.Struct, frozen=True, kw_only=True):
    """A table as anyone who is admitted may see it."""

    id: str
    version: int = 0
    """This rises with each change, so that the newer of two copies can be told."""
    game: str
    options: dict[str, Any]
    host: str | None
    state: TableState
    seats: list[Seat]
    spectators: list[str | None] = []
    """Each keeps their number while they stay, so there may be gaps."""
    strict: bool
    time: TimeControl
    chosen_deal: bool
    rated: bool
    private: bool
    auto_start: bool
    created: datetime
    games: int
    played: int = 0
    game_id: str | None = None
    """The game in play, or else the last one."""
    booted: list[str] = []
    """The accounts that must stay out until the host invites them."""
    next_table: str | None = None
    """Where its players play again, once one of them has asked to."""
    previous_table: str | None = None
    """The table that this one is the `next_table` of."""
    players_continue: bool = False
    """True if any seated player may start a game, except the very first."""

    def seat_of(self, name: str) -> int | None:
        """The seat that bears a name, whether it is taken, reserved or abandoned."""
        return next((at for at, seat in enumerate(self.seats) if seat.name == name), None)


class ChatLine(msgspec.Struct, frozen=True):
    """Something said at a table. A table numbers its lines from 0."""

    number: int
    player: str
    text: str
    time: datetime


class CreateTable(Request, kw_only=True):
    """Open a table, and be its host."""

    game: Id
    players: int | None = None
    options: dict[str, Any] = {}
    seats: Annotated[list[Id | None], msgspec.Meta(max_length=16)] = []
    """House bots such as `parlour.random`, the host, or null. An operator may seat anyone."""
    reserved: Annotated[list[Id], msgspec.Meta(max_length=16)] = []
    """The first open seats are kept for these accounts."""
    games: Annotated[int, msgspec.Meta(ge=1, le=MAX_GAMES)] = 1
    """How many games the table plays before it is done."""
    strict: bool = True
    time: TimeControl | None = None
    seed: Id | None = None
    rated: bool = True
    private: bool = False
    """True if only its host, the operator, and those seated, awaited or invited can see it."""
    invited: Annotated[list[Id], msgspec.Meta(max_length=MAX_INVITED)] = []
    auto_start: bool = True
    """True if a game begins whenever the seats are full. Otherwise each waits for `start_table`."""
    players_continue: bool = False
    """True if any seated player may send `start_table` for the games after the first. Before each
    of those, everybody moves down one seat, so that the players take turns to begin."""
    fill_after: _Seconds | None = None
    """Once a player has waited this many seconds, house bots take the empty seats."""
    idle_after: Annotated[float, msgspec.Meta(ge=1, le=MAX_SECONDS)] = 3600.0
    """The table closes after this many seconds of waiting with nothing done or said."""


class FindSeat(Request, kw_only=True):
    """Sit at one more public table of a game: the oldest that fits, or else a new one."""

    game: Id
    players: int | None = None
    options: dict[str, Any] | None = None
    strict: bool | None = None
    """Null accepts any table, here as in `players` and `options`. A new table gets the default."""
    fill_after: _Seconds = 10.0
    """At a table that the hall opened, house bots fill in after at most this many seconds."""
    hosted: bool = True
    """Accept tables that people opened too, which begin only when their hosts see fit."""
    live: bool = False
    views: bool = False


class ListTables(Request, kw_only=True):
    """Ask for a page of the tables that are not done, newest first."""

    game: Id | None = None
    state: Literal["waiting", "playing"] | None = None
    player: Id | None = None
    """Only where this account holds a seat, watches or hosts."""
    vacant: bool = False
    """Only where a seat is open, or reserved for the sender."""
    invited: bool = False
    """Only where the sender has been invited or has a seat reserved, and has not answered."""
    after: Id | None = None
    """The `next` of the page before."""
    limit: PageSize = 100


class TableRequest(Request, kw_only=True):
    """A request about one table. The reply is `table_found`."""

    table: Id


class GetTable(TableRequest, kw_only=True):
    """Ask for one table."""

    chat_since: Count | None = None
    """Ask too for the recent lines from this number on."""


class JoinTable(TableRequest, kw_only=True):
    """Sit down, move to another seat, or come back to the seat that one left."""

    seat: int | None = None
    live: bool = False
    """Hear of every event as it happens, not only on one's turn."""
    views: bool = False
    """Get a ready-made view with the events."""


class WatchTable(TableRequest, kw_only=True):
    """Become a spectator, who follows the game live. A player stands up to do so."""

    views: bool = False


class FollowTable(TableRequest, kw_only=True):
    """As a browser, follow a table: from the account's seat, or else as a spectator."""


class PlayAgain(TableRequest, kw_only=True):
    """Sit at the `next_table` of one that is done. The first to ask opens it, for the same host."""


class UseGuestKey(TableRequest, kw_only=True):
    """Get a seat held at the table whose key one has, or at its latest `next_table`."""

    key: Secret


class LeaveTable(TableRequest, kw_only=True):
    """Go away. In mid-game, the seat is held while a substitute plays it."""

    if_waiting: bool = False
    """Stay if a game has begun meanwhile, rather than forfeit it."""


class Say(TableRequest, kw_only=True):
    """Chat with everyone at the table."""

    text: str


class SetSeat(TableRequest, kw_only=True):
    """As the host, change a seat in which no player sits."""

    seat: int
    kind: Literal["open", "bot", "reserved"]
    name: Id | None = None
    """Whom it is reserved for, or which house bot."""


class InvitePlayer(TableRequest, kw_only=True):
    """As the host, admit someone to a private table, or let back someone who was booted."""

    name: Id
    holds_seat: bool = False
    """Also reserve the first open seat for them, if the table is waiting and has one."""


class SetGuestKey(TableRequest, kw_only=True):
    """As the host, choose the secret with which guests come in. It replaces the one before."""

    key: Secret | None
    """Null lets no more guests in."""


class BootPlayer(TableRequest, kw_only=True):
    """As the host, send a player or a spectator away until they are invited back."""

    name: Id


class StartTable(TableRequest, kw_only=True):
    """As the host, give the empty seats to house bots and begin. See also `players_continue`."""


class StopTable(TableRequest, kw_only=True):
    """As the host, abort the game in play. The table then waits for `start_table`."""


class CloseTable(TableRequest, kw_only=True):
    """As the host, end the table. A game in play is aborted."""


class GetRecord(Request, kw_only=True):
    """Ask for the record of a finished game: one's own copy, or a spectator's if it is public."""

    game_id: Id


class GetRecords(Request, kw_only=True):
    """Ask for many records at once, each as `get_record` would give it."""

    game_ids: Annotated[list[Id], msgspec.Meta(min_length=1, max_length=MAX_PAGE)]


class GetSheet(Request, kw_only=True):
    """Ask for the games of a table, and of the tables before and after it, with their totals."""

    table: Id


class TableFound(Reply, kw_only=True):
    """A table, as the request left it."""

    table: Table
    chat: list[ChatLine] = []
    """The recent lines, for one who arrives or asks for them."""
    engine_ready: bool | None = None
    """In answer to `get_table`, whether an engine for its game is running."""
    program_plays: bool = False
    """To a browser: a program plays the account's seat, so the browser is sent no turns."""
    awaited: list[str] = []
    """To the host: who was invited, and has not answered."""
    declined: list[str] = []
    """To the host: who turned an invitation down."""


class Total(msgspec.Struct, frozen=True, kw_only=True):
    """What one player has made over the games of a sheet."""

    player: str
    seat: int
    """Where they last sat."""
    place: int
    """From 1. Equal scores share a place."""
    score: Score
    """The sum of their scores. A game that they did not finish adds nothing."""
    games: int
    """How many games they finished."""
    wins: int
    scores: list[Score | None]
    """Their score in each of the sheet's games, or null."""


class SheetFound(Reply, kw_only=True):
    """The running totals of a table, and the games that they add up."""

    game: str
    games: list[GameSummary]
    """The oldest first."""
    totals: list[Total]
    """The best first. A house bot that has several seats has a total for each."""
    records: list[str]
    """The ids of the games whose records the sender may have."""
    is_whole: bool
    """False if older games are left out, since a sheet has a limit."""


class TablesListed(Reply, kw_only=True):
    """A page of tables. A page may be short, or empty, and yet have a `next`."""

    tables: list[Table]
    next: str | None = None


class RecordFound(Reply, kw_only=True):
    """The record that was asked for."""

    record: Record


class RecordsFound(Reply, kw_only=True):
    """The first of the records that were asked for, and at least one. Ask again for the rest."""

    records: list[Record]


class TableChanged(Message, kw_only=True):
    """Sent to those who are at a table, have just left it, or have just been asked to it."""

    table: Table


class Said(Message, kw_only=True):
    """A line of chat, sent to everyone at the table."""

    table: Id
    line: ChatLine


TableAction: TypeAlias = (
    JoinTable
    | WatchTable
    | FollowTable
    | LeaveTable
    | Say
    | SetSeat
    | InvitePlayer
    | SetGuestKey
    | BootPlayer
    | StartTable
    | StopTable
    | CloseTable
)
TableCommand: TypeAlias = (
    CreateTable
    | FindSeat
    | PlayAgain
    | UseGuestKey
    | TableAction
    | ListTables
    | GetTable
    | GetRecord
    | GetRecords
    | GetSheet
    | ResultCommand
)
TableNotice: TypeAlias = (
    TableFound
    | TablesListed
    | RecordFound
    | RecordsFound
    | SheetFound
    | TableChanged
    | Said
    | ResultNotice
)
