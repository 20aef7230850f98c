"""The messages of a game in progress."""

from collections.abc import Sequence
from typing import Annotated, Any, Final, TypeAlias

import msgspec

from parlour.game import Score
from parlour.messages import Count, Id, Message
from parlour.moves import Legal
from parlour.results import GameResult

MAX_MOVE: Final = 500
MAX_BREACH_MESSAGE: Final = 2000


class Play(Message, kw_only=True):
    """Answer a turn."""

    game_id: Id
    turn: Count
    move: Annotated[str, msgspec.Meta(max_length=MAX_MOVE)]


class ReportBreach(Message, kw_only=True):
    """Report a broken contract that the referee cannot check. The sender is ejected."""

    game_id: Id
    turn: Count
    contract: Id
    message: Annotated[str, msgspec.Meta(max_length=MAX_BREACH_MESSAGE)]


class Sync(Message, kw_only=True):
    """Ask for the events from number `since` on, with the open turn or the result."""

    game_id: Id
    since: Count = 0


class Setup(msgspec.Struct, frozen=True):
    """What is being played, and by whom."""

    game: str
    options: dict[str, Any]
    players: list[str]
    table: str | None
    chosen_deal: bool


class News(Message, kw_only=True):
    """Events as one seat sees them. `events[0]` has the number `first`."""

    game_id: Id
    seat: int | None
    first: int
    events: list[Any]
    setup: Setup | None = None
    """Present when `first` is 0."""
    view: Any = None
    """Present for those who asked for views."""
    timed_out: list[int] = []
    """The numbers of the events that are default moves, made when time ran out."""
    by_substitute: list[int] = []
    """The numbers of the events that are a substitute's moves."""


class YourTurn(News, kw_only=True):
    """Make a move, and publish it with the routing key `answer_to`."""

    seat: int
    game: str
    turn: int
    prompt: str
    legal: Sequence[Legal]
    default: str
    time_left: float
    seed: int
    answer_to: str
    house_bot: str | None = None
    charged_to: str | None = None
    """For a house bot's turn, the account that is charged for its thinking."""


class EventsHappened(News, kw_only=True):
    """Play went on. Sent to those who follow a game live, and in answer to `sync`."""

    actor: int
    time_left: float


class GameEnded(News, kw_only=True):
    """The game is over."""

    scores: list[Score]
    aborted: str | None = None
    result: GameResult | None = None
    """Who won, and who forfeited. `scores` includes those of substitutes."""


class MoveRefused(Message, kw_only=True):
    """At a lenient table, the move was not made and the turn is still open."""

    game_id: Id
    seat: int
    turn: int
    contract: str
    message: str


class YouWereEjected(Message, kw_only=True):
    """The offender's report. `asked` holds every event, so it reproduces the fault."""

    game_id: Id
    seat: int
    contract: str
    message: str
    move: str | None
    asked: YourTurn | None


GameCommand: TypeAlias = Play | ReportBreach | Sync
GameNotice: TypeAlias = YourTurn | EventsHappened | GameEnded | MoveRefused | YouWereEjected
