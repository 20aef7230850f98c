"""What a page and the gateway say to each other. It is private: both ship together."""

from typing import Annotated, Final, TypeAlias

import msgspec

from parlour import GameResult, Legal
from parlour._house.coach import Hint
from parlour._statistics.standings_text import Column
from parlour.messages import Count, Message, Reply
from parlour.messages.accounts import GetPrivacy
from parlour.messages.arena import GetStandings, ListTournamentGames, ListTournaments
from parlour.messages.games import MAX_MOVE
from parlour.messages.results import ResultCommand
from parlour.messages.tables import (
    ChatLine,
    CreateTable,
    GetSheet,
    GetTable,
    ListTables,
    PlayAgain,
    Table,
    TableAction,
    UseGuestKey,
)
from parlour_web.frames import Frame
from parlour_web.gateway.masthead import Masthead

ArenaQuery: TypeAlias = ListTournaments | ListTournamentGames | GetStandings
Query: TypeAlias = ListTables | GetSheet | GetPrivacy | ResultCommand | ArenaQuery
"""All that a visitor may ask."""

_Move: TypeAlias = Annotated[str, msgspec.Meta(max_length=MAX_MOVE)]


class Ask(Message, kw_only=True):
    """Make a request of the hall, as the account of this page."""

    number: Count
    request: msgspec.Raw
    """This is decoded later, so that a mistake in a form is answered like any other refusal."""


class Move(Message, kw_only=True):
    turn: Count
    move: _Move


class Explain(Message, kw_only=True):
    """Ask why a move is not legal, without making it: a strict table would eject for that."""

    move: _Move


class AskHint(Message, kw_only=True):
    turn: Count


class Recall(Message, kw_only=True):
    """Ask for a line of the score sheet as a `PastDeal`."""

    number: Count


PageRequest: TypeAlias = Query | GetTable | CreateTable | PlayAgain | UseGuestKey | TableAction
REQUESTS: Final[msgspec.json.Decoder[PageRequest]] = msgspec.json.Decoder(PageRequest)
Order: TypeAlias = Ask | Move | Explain | AskHint | Recall
ORDERS: Final[msgspec.json.Decoder[Order]] = msgspec.json.Decoder(Order)


class Welcome(Message, kw_only=True):
    masthead: Masthead
    session_ended: bool = False


class StandingsWording(msgspec.Struct, frozen=True):
    columns: list[Column]
    meaning: str


class Answer(Message, kw_only=True):
    number: int
    reply: Reply
    wording: StandingsWording | None = None
    """The finished text of the standings, if the reply holds standings."""


class Problem(Message, kw_only=True):
    code: str
    message: str


class Refusal(Message, kw_only=True):
    """Why a move was refused, or would be."""

    message: str
    rule: str | None = None
    """The rule that the move breaks, without the details of this move."""


class Hinted(Message, kw_only=True):
    turn: int
    hint: Hint | None = None
    refusal: str | None = None


class Ejection(Message, kw_only=True):
    """The report that only the offender gets."""

    game_id: str
    message: str


class Seating(Message, kw_only=True):
    table: Table
    program_plays: bool = False
    awaited: list[str] = []
    declined: list[str] = []


class Chat(Message, kw_only=True):
    lines: list[ChatLine]


class OpenTurn(msgspec.Struct, frozen=True):
    number: int
    prompt: str
    legal: list[Legal]


class PastDeal(Message, kw_only=True):
    """The table as it was when something was scored, and what led to it."""

    frame: Frame
    lines: list[Frame]


class Progress(Message, kw_only=True):
    """Frames, and how the game stands after them."""

    game_id: str
    seat: int | None
    players: list[str]
    earlier: list[Frame] | None = None
    """The log before these frames. It is present only when the page is to start afresh."""
    sheet: list[Frame] | None = None
    """The lines of the score sheet before these frames. They come with `earlier`."""
    frames: list[Frame]
    ejected: dict[int, str]
    """The contract that each ejected seat broke."""
    missed: list[Frame]
    """The moves that were made for this seat, if it missed its last turn."""
    substituted: list[int]
    """For each seat, how many moves were made in its player's place."""
    actor: int
    time_left: float
    turn: OpenTurn | None
    result: GameResult | None
