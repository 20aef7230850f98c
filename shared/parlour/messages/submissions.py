"""The messages of the runner, which builds and plays the bots that are handed in."""

from datetime import datetime
from typing import Annotated, Any, Final, Literal, TypeAlias

import msgspec

from parlour.messages import Count, Id, Reply, Request
from parlour.messages.tables import TimeControl

RUNNER: Final = "runner"
"""The routing key of its requests."""
HAND_INS: Final = "hand-ins"
"""The routing key for the requests that a deadline binds. It works while the runner is away."""
PART_BYTES: Final = 256 << 10
"""A zip travels in parts of this size."""
MAX_ZIP_BYTES: Final = 8 << 20
MAX_UNPACKED_BYTES: Final = 32 << 20
MAX_FILES: Final = 500
MAX_UPLOADS: Final = 4
"""How many uploads one student may have under way."""

Moment: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]
_Part: TypeAlias = Annotated[bytes, msgspec.Meta(max_length=PART_BYTES)]


class Assignment(msgspec.Struct, frozen=True, kw_only=True):
    """The terms under which bots for one game are handed in, tried and played on the ladder."""

    game: Id
    deadline: Moment | None = None
    ladder: bool = False
    players: int | None = None
    options: dict[str, Any] = {}
    time: TimeControl = TimeControl()
    limits: dict[Id, Any] = {}
    """The sandbox's limits, with the `packages` that a Python bot may import."""


class Submission(msgspec.Struct, frozen=True, kw_only=True):
    """One version of an account's bot."""

    version: int
    submitted: datetime
    """When all of it had reached the hall."""
    digest: str
    """A SHA-256 over its files."""
    size: int
    """The size of its zip, in bytes."""
    state: Literal["waiting", "accepted", "failed"] = "waiting"
    verdict: str = ""
    is_halls_fault: bool = False
    """True if it failed through no fault of the bot's. The hall will try it again."""


class RatingPoint(msgspec.Struct, frozen=True):
    """A version's rating on the ladder, after a number of games."""

    time: datetime
    version: int
    games: int
    rating: float
    uncertainty: float


class HandIns(msgspec.Struct, frozen=True, kw_only=True):
    """All that one account has handed in for one game."""

    owner: str
    game: str
    versions: list[Submission] = []
    active: int | None = None
    deadline: datetime | None = None
    """The deadline for this account, which is its extension if it has one."""
    ratings: list[RatingPoint] = []
    """Its ratings on the ladder, the oldest first. A long list is thinned out."""


class LoggedGame(msgspec.Struct, frozen=True):
    """A game that a submission played."""

    game_id: str
    game: str
    version: int
    ended: datetime
    fault: str | None = None
    """The contract that it broke."""


class UploadPart(Request, kw_only=True):
    """Send a part of a zip. The hall keeps the latest few uploads of an account, for an hour."""

    upload: Id
    """Any name, the same for all the parts."""
    number: Annotated[int, msgspec.Meta(ge=0, lt=MAX_ZIP_BYTES // PART_BYTES)]
    data: _Part


class Submit(Request, kw_only=True):
    """Hand in an upload. It waits until the runner has built it and tried it in every seat."""

    game: Id
    upload: Id
    parts: Annotated[int, msgspec.Meta(ge=1, le=MAX_ZIP_BYTES // PART_BYTES)]
    owner: Id | None = None
    """The operator may hand in for any account, also after the deadline."""


class UploadArrived(Request, kw_only=True):
    """As the gateway, say when an upload that is about to be passed on had come from a browser."""

    upload: Id
    sha256: Id
    """The hash of the zip. No other zip gets this time."""
    arrived: Moment


class AwaitErasures(Request, kw_only=True):
    """As the operator, ask whether erased accounts have left the hall's files. `busy` means no."""


class GetHandIns(Request, kw_only=True):
    """Ask for one's own versions. The operator may ask for anybody's."""

    game: Id
    owner: Id | None = None


class ListHandIns(Request, kw_only=True):
    """As the operator, ask for every account's latest and active versions."""

    game: Id


class DownloadPart(Request, kw_only=True):
    """Ask for a part of a version's zip."""

    game: Id
    version: Count
    number: Count = 0
    owner: Id | None = None


class ActivateSubmission(Request, kw_only=True):
    """Choose the accepted version that plays."""

    game: Id
    version: Count
    owner: Id | None = None


class ExtendDeadline(Request, kw_only=True):
    """As the operator, give one account a deadline of its own, or with null take that back."""

    game: Id
    owner: Id
    deadline: Moment | None


class GetAssignment(Request, kw_only=True):
    """Ask for a game's terms for hand-ins."""

    game: Id


class SetAssignment(Request, kw_only=True):
    """As the operator, replace a game's terms for hand-ins."""

    assignment: Assignment


class GetLadder(Request, kw_only=True):
    """Ask for the ratings of the active submissions."""

    game: Id


class ListLogs(Request, kw_only=True):
    """Ask for the latest games of one's own submissions, and the latest with a fault."""

    owner: Id | None = None


class GetLog(Request, kw_only=True):
    """Ask for what one's own submission printed in a game. It is closed while the record is."""

    game_id: Id
    """A game's id, or `trial-GAME-VERSION` for a version's build and trial games."""
    owner: Id | None = None


class HandInsFound(Reply, kw_only=True):
    """One account's versions."""

    hand_ins: HandIns
    version: int | None = None
    """The number of the version that `submit` made."""


class HandInsListed(Reply, kw_only=True):
    """An entry for every account."""

    hand_ins: list[HandIns]


class PartFound(Reply, kw_only=True):
    """A part of a zip."""

    data: bytes


class AssignmentFound(Reply, kw_only=True):
    """A game's terms for hand-ins."""

    assignment: Assignment


class LadderFound(Reply, kw_only=True):
    """The rating of each account's active version, the best first."""

    ratings: dict[str, RatingPoint]


class LogsListed(Reply, kw_only=True):
    """The games that have logs, the latest first."""

    games: list[LoggedGame]


class LogFound(Reply, kw_only=True):
    """What a bot printed, with its tracebacks."""

    text: str


HandInCommand: TypeAlias = UploadPart | UploadArrived | Submit | ActivateSubmission
SubmissionCommand: TypeAlias = (
    HandInCommand
    | AwaitErasures
    | GetHandIns
    | ListHandIns
    | DownloadPart
    | ExtendDeadline
    | GetAssignment
    | SetAssignment
    | GetLadder
    | ListLogs
    | GetLog
)
SubmissionNotice: TypeAlias = (
    HandInsFound | HandInsListed | PartFound | AssignmentFound | LadderFound | LogsListed | LogFound
)
