"""The messages of the runner, which builds and plays the bots that are handed in."""

from datetime import datetime
from typing import Annotated, Any, Final, Literal, TypeAlias

import msgspec

from parlour.messages import Count, Id, Reply, Request
from parlour.messages.accounts import Student
from parlour.messages.courses import MAX_STUDENTS
from parlour.messages.tables import TimeControl
from parlour.results import SeatResult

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
MAX_TEAM: Final = 20
MAX_KEPT_LOGS: Final = 500
"""An account keeps this many logs of games with a fault, and as many of games without."""

Moment: TypeAlias = Annotated[datetime, msgspec.Meta(tz=True)]
_Part: TypeAlias = Annotated[bytes, msgspec.Meta(max_length=PART_BYTES)]
_Amount: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
_Name: TypeAlias = Annotated[str, msgspec.Meta(max_length=256)]
"""A student's login, name, id or address, or the name of a team."""


class LatePolicy(msgspec.Struct, frozen=True, kw_only=True):
    """What it costs to hand in after the deadline."""

    penalty: _Amount = 0
    """The cost of each day or hour that has begun."""
    per: Literal["day", "hour"] = "day"
    most: _Amount | None = None
    """The greatest penalty."""
    is_percent: bool = False
    """True if penalties are percentages of the mark earned. Otherwise they are marks."""
    until: Moment | None = None
    """The last moment at which late work is taken."""


class Assignment(msgspec.Struct, frozen=True, kw_only=True):
    """The terms under which bots are handed in, tried and played on a ladder."""

    game: Id
    name: Id = ""
    """It is empty until a file names the assignment."""
    course: Id = ""
    deadline: Moment | None = None
    late: LatePolicy | None = None
    """Null if nothing is taken after the deadline."""
    timezone: Id = ""
    """The zone in which its times are typed and shown, such as `Europe/Paris`."""
    ladder: bool = False
    players: int | None = None
    options: dict[str, Any] = {}
    time: TimeControl = TimeControl()
    limits: dict[Id, Any] = {}
    """The sandbox's limits, with the `packages` that a Python bot may import."""

    @property
    def title(self) -> str:
        """Its name, or its game's if it has none."""
        return self.name or self.game


Timing: TypeAlias = Literal["timed", "on-time", "late"]
"""`timed` is judged by its time. `on-time` is never late. `late` is late by an unknown amount."""


class Submission(msgspec.Struct, frozen=True, kw_only=True):
    """One version of a student's bot, or of a team's."""

    version: int
    submitted: datetime
    """When all of it had reached the hall, unless staff or a platform gave another time."""
    digest: str
    """A SHA-256 over its files."""
    size: int
    """The size of its zip, in bytes."""
    state: Literal["waiting", "accepted", "failed"] = "waiting"
    verdict: str = ""
    is_halls_fault: bool = False
    """True if it failed through no fault of the bot's. The hall will try it again."""
    timing: Timing = "timed"
    received: datetime | None = None
    """When it reached the hall, if that is not `submitted`."""
    by: str = ""
    """The account that sent it."""
    is_imported: bool = False
    """True if it came from a platform's download."""
    left_out: str = ""
    """A sentence that names the clutter which was left out of it, if any was."""
    is_withdrawn: bool = False
    """True if staff have said that it never counts."""


class Override(msgspec.Struct, frozen=True, kw_only=True):
    """A mark that staff have set, in place of the one that the bot earns."""

    mark: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)] | None
    """Null excuses the student."""
    reason: Annotated[str, msgspec.Meta(min_length=1, max_length=1000)]


class HistoryEntry(msgspec.Struct, frozen=True, kw_only=True):
    """A change of a deadline, a version or a mark."""

    time: datetime
    by: str
    student: str = ""
    """It is empty for a change that concerns the whole class."""
    text: str


Status: TypeAlias = Literal[
    "not yet", "missing", "waiting", "failed", "late", "accepted", "excused", "marked", "left"
]


class RatingPoint(msgspec.Struct, frozen=True):
    """A version's rating on the ladder, after a number of games."""

    time: datetime
    version: int
    games: int
    rating: float
    uncertainty: float


class HandIns(msgspec.Struct, frozen=True, kw_only=True):
    """All that one student, or their team, has handed in for one assignment."""

    owner: str
    game: str
    versions: list[Submission] = []
    active: int | None = None
    """The version that counts."""
    deadline: datetime | None = None
    """The deadline for this student, which an extension may have made later."""
    ratings: list[RatingPoint] = []
    """Its ratings on the ladder, the oldest first. A long list is thinned out."""
    status: Status = "not yet"
    note: str = ""
    """What the status leaves unsaid, such as the penalty or what staff must do."""
    penalty: float = 0
    """The penalty of the version that counts."""
    penalty_now: float | None = 0
    """The penalty of a version that is handed in now. It is null once none is taken."""
    mark: float | None = None
    """The published mark. Staff see an override as soon as it is set."""
    marked_in: str | None = None
    """The tournament whose marks were last published."""
    team: str = ""
    teammates: list[str] = []
    nickname: str = ""
    trials_ahead: int = 0
    """How many trials come before that of the newest version that waits for one."""
    trial_log: str = ""
    """The id of the log of a version's trial is this, followed by the version's number."""


class LoggedGame(msgspec.Struct, frozen=True):
    """A game that a submission played."""

    game_id: str
    game: str
    version: int
    ended: datetime
    fault: str | None = None
    """The contract that it broke."""
    assignment_id: str = ""

    @property
    def of_assignment(self) -> str:
        """Its assignment's id. Format 2 stored none, since that was the game's name."""
        return self.assignment_id or self.game


class OwnResult(msgspec.Struct, frozen=True):
    """How a game came out for a submission."""

    seat: SeatResult
    opponents: list[str]
    """The other seats' players, by the names that the sender may see."""


class AssignmentRequest(Request, kw_only=True):
    """A request about one assignment. Give as much as is needed to tell it from the others."""

    game: Id = ""
    assignment: Id = ""
    course: Id = ""


class StudentRequest(AssignmentRequest, kw_only=True):
    """A request about one student's work."""

    owner: _Name | None = None
    """Staff name the student. Otherwise it is the sender."""


class UploadPart(Request, kw_only=True):
    """Send a part of a zip. The hall keeps the latest few uploads of an account, for an hour."""

    upload: Id
    """Any name, the same for all the parts."""
    number: Annotated[int, msgspec.Meta(ge=0, lt=MAX_ZIP_BYTES // PART_BYTES)]
    data: _Part


class Submit(StudentRequest, kw_only=True):
    """Hand in an upload. It waits until the runner has built it and tried it in every seat.

    What staff hand in for a student is on time, unless they give `time` or `is_late`.
    """

    upload: Id
    parts: Annotated[int, msgspec.Meta(ge=1, le=MAX_ZIP_BYTES // PART_BYTES)]
    accepts_penalty: bool = False
    """Without this, a hand-in that would have a penalty is refused with the code `late`."""
    time: Moment | None = None
    is_late: bool = False
    is_imported: bool = False
    left_out: Annotated[str, msgspec.Meta(max_length=2000)] = ""


class UploadArrived(Request, kw_only=True):
    """As the gateway, say when an upload that is about to be passed on had come from a browser."""

    upload: Id
    sha256: Id
    """The hash of the zip. No other zip gets this time."""
    arrived: Moment


class AwaitErasures(Request, kw_only=True):
    """As the operator, ask whether erased accounts have left the hall's files. `busy` means no."""


class GetHandIns(StudentRequest, kw_only=True):
    """Ask for a student's versions."""


class ListHandIns(AssignmentRequest, kw_only=True):
    """As staff, ask for every student's status, with their latest and active versions."""


class DownloadPart(StudentRequest, kw_only=True):
    """Ask for a part of a version's zip."""

    version: Count
    number: Count = 0


class ActivateSubmission(StudentRequest, kw_only=True):
    """Choose the accepted version that counts."""

    version: Count


class ExtendDeadline(StudentRequest, kw_only=True):
    """As staff, give a student and their team more time, or with null take that back."""

    deadline: Moment | None


class SetHandInTime(StudentRequest, kw_only=True):
    """As staff, say when a version was handed in, or with null that it was on time."""

    version: Count
    time: Moment | None


class OverrideMark(StudentRequest, kw_only=True):
    """As staff, set the mark of a student or of a whole team, or with null take that back."""

    override: Override | None
    is_bonus: bool = False
    """Without this, a mark above the greatest of the assignment's scheme is refused."""


class WithdrawVersion(StudentRequest, kw_only=True):
    """As staff, say that a version never counts, or take that back. Its files are kept."""

    version: Count
    is_withdrawn: bool = True


class SetTeams(AssignmentRequest, kw_only=True):
    """As a teacher, set these teams. Their members leave any others, and an empty team ends."""

    teams: Annotated[
        dict[Id, Annotated[list[_Name], msgspec.Meta(max_length=MAX_TEAM)]],
        msgspec.Meta(max_length=MAX_STUDENTS),
    ]
    replaces_all: bool = False
    """True to end every team that is not named."""


class ReportImport(AssignmentRequest, kw_only=True):
    """As staff, say whether all the work in a platform's download was taken in.

    While any download has work that was not, students with no hand-in get a blank and not a mark.
    """

    download: Id
    """The download's name. A later report under the same name replaces this one."""
    is_complete: bool


class GetHistory(StudentRequest, kw_only=True):
    """As staff, ask for the changes that concern one student, or with no `owner` for all."""


class GetAssignment(AssignmentRequest, kw_only=True):
    """Ask for an assignment's terms."""

    may_be_new: bool = False
    """True to get the terms that `set_assignment` would replace, which may be the defaults."""


class SetAssignment(Request, kw_only=True):
    """As a teacher, make an assignment or replace its terms. With no name, it is the game's."""

    assignment: Assignment


class RemoveAssignment(AssignmentRequest, kw_only=True):
    """As a teacher, delete an assignment that has no hand-ins and no marks."""


class ListAssignments(Request, kw_only=True):
    """Ask for the assignments of one's courses, with one's own status in each."""

    course: Id = ""


class GetLadder(AssignmentRequest, kw_only=True):
    """Ask for the ratings of the active submissions."""


class ListLogs(Request, kw_only=True):
    """Ask for the latest games of one's own submissions, and the latest with a fault."""

    owner: _Name | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_KEPT_LOGS)] = 50
    """How many of each of those two kinds."""


class GetLog(Request, kw_only=True):
    """Ask for what one's own submission printed in a game. It is closed while the record is."""

    game_id: Id
    """A game's id, or the id of the log of a version's build and trial games."""
    owner: _Name | None = None


class HandInsFound(Reply, kw_only=True):
    """One account's versions."""

    hand_ins: HandIns
    assignment: Assignment
    version: int | None = None
    """The number of the version that `submit` made."""


class HandInsListed(Reply, kw_only=True):
    """An entry for every student, and for any other account that has handed in."""

    hand_ins: list[HandIns]
    assignment: Assignment
    students: dict[str, Student] = {}
    """The present students, who are the ones that get a mark."""


class AssignmentsListed(Reply, kw_only=True):
    """Assignments in the order of their deadlines, each with the sender's own hand-ins."""

    assignments: list[tuple[Assignment, HandIns]]


class HistoryFound(Reply, kw_only=True):
    """The changes that were asked for, the earliest first."""

    entries: list[HistoryEntry]


class PartFound(Reply, kw_only=True):
    """A part of a zip."""

    data: bytes


class AssignmentFound(Reply, kw_only=True):
    """An assignment's terms."""

    assignment: Assignment
    is_new: bool = False
    """True if it did not exist before the request."""


class LadderFound(Reply, kw_only=True):
    """The rating of each student's or team's active version, the best first."""

    ratings: dict[str, RatingPoint]


class LogsListed(Reply, kw_only=True):
    """The games that have logs, the latest first."""

    games: list[LoggedGame]
    results: dict[str, OwnResult] = {}
    """By the game's id. A game whose record is closed has none."""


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
    | SetHandInTime
    | OverrideMark
    | WithdrawVersion
    | SetTeams
    | ReportImport
    | GetHistory
    | ListAssignments
    | GetAssignment
    | SetAssignment
    | RemoveAssignment
    | GetLadder
    | ListLogs
    | GetLog
)
SubmissionNotice: TypeAlias = (
    HandInsFound
    | HandInsListed
    | PartFound
    | AssignmentFound
    | AssignmentsListed
    | HistoryFound
    | LadderFound
    | LogsListed
    | LogFound
)
