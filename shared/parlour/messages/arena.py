"""The messages of the arena, whose routing key is `ARENA`.

An operator opens, starts, pauses or cancels a tournament, and so does the teacher of its course.
Any account may ask about one, unless it is of a course that the account is not in.
"""

from datetime import datetime
from typing import Annotated, Any, Final, Literal, TypeAlias

import msgspec

from parlour.game import Score
from parlour.messages import Count, Id, Reply, Request
from parlour.messages.marks import GetMarks, MarksFound, Scheme, SetScheme
from parlour.messages.results import GameSummary, PageSize
from parlour.messages.tables import MAX_SECONDS, TimeControl

ARENA: Final = "arena"
MAX_ENTRANTS: Final = 2100
MAX_CONTEST_ENTRANTS: Final = 500
"""The limit where the entrants play each other."""
MAX_PAIRED_ENTRANTS: Final = 200
"""A tournament with more entrants has too many pairs to send."""
MAX_DEALS: Final = 100_000

Interval: TypeAlias = tuple[float, float]


class Entrant(msgspec.Struct, frozen=True):
    """`name` is for the standings. `player` is an account, or a house bot like `parlour.random`."""

    name: Id
    player: Id


class Terms(msgspec.Struct, frozen=True, kw_only=True):
    """What a tournament is. A deal is all the luck of one game, however many hands that has."""

    name: Id
    game: Id
    players: int
    options: dict[str, Any] = {}
    entrants: Annotated[list[Entrant], msgspec.Meta(min_length=1, max_length=MAX_ENTRANTS)]
    field: Id = "parlour.heuristic"
    """The house bot for the seats that are left over."""
    method: Literal["duplicate", "rotation", "alone"] = "duplicate"
    """`alone` has each entrant play the same deals against the field, to be marked."""
    deals: Annotated[int, msgspec.Meta(ge=1, le=MAX_DEALS)] = 100
    time: TimeControl = TimeControl()
    at_once: Annotated[int, msgspec.Meta(ge=1, le=100)] = 2
    """On a hall, the most games that an entrant has in play."""
    wait: Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS)] = 60.0
    """On a hall, the seconds after which it starts although somebody is not connected."""
    stop_after: Annotated[float, msgspec.Meta(gt=0, le=30 * MAX_SECONDS)] | None = None
    """The seconds of play after which no further deal is begun."""


class HandIn(msgspec.Struct, frozen=True):
    """The submission that plays for an entrant. Without a version, the entrant forfeits."""

    version: int | None = None
    has_failed: bool = False
    """True if something was handed in, and nothing was accepted."""
    digest: str = ""
    """A SHA-256 over the version's files."""


class Amendment(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A change to a finished tournament: a game is void, or an entrant has played again."""

    time: datetime
    reason: str
    game_id: str | None = None
    entrant: Entrant | None = None
    hand_in: HandIn | None = None
    is_later_version: bool = False
    """True if the bot is not the one that was held at the deadline."""
    rerun: str | None = None
    """The id under which its games are kept."""


class Tournament(msgspec.Struct, kw_only=True):
    """A tournament as anyone may see it."""

    id: str
    terms: Terms
    opened: datetime
    state: Literal["waiting", "playing", "paused", "done", "cancelled"]
    games: int
    played: int = 0
    in_play: int = 0
    absent: list[str] = []
    """The names of the entrants who are not connected, until it has ended."""
    hand_ins: dict[str, HandIn] = {}
    """The version of each entrant who handed one in, by name. A player sees only their own."""
    has_marks: bool = False
    """True once the marks have been published."""
    course: str = ""
    assignment: str = ""
    """The names of its course, and of the assignment whose hand-ins it plays, if it has them."""
    is_archived: bool = False
    notes: list[str] = []
    """What the trial of a marking's references has found."""
    problem: str = ""
    """Why that trial refused the scheme, and cancelled the marking."""

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "cancelled")


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    """One entrant's line. Its figures are for one game."""

    place: int
    name: str
    mean: float
    interval: Interval | None
    """The 95 % interval of the mean, from the second deal on."""
    places: tuple[int, int]
    """The best and the worst place that the results leave open."""
    apart: bool
    """True if it is clearly stronger than the next in the list."""
    score: float
    """The plain mean of its scores."""
    margin: float | None
    """Where the measure is wins, its mean lead over the best other seat."""
    games: int
    forfeits: dict[str, int]
    """How many games it forfeited under each contract."""
    thinking_ms: float
    """Its mean time for a move."""
    deals: int | None = None
    """How many deals count in its mean and its interval."""
    moves: int | None = None
    """How many moves it made itself."""


class Pair(msgspec.Struct, frozen=True, kw_only=True):
    """Two entrants, over the deals that count for both."""

    first: str
    second: str
    lead: float
    """By how much the first is the better in a game, whichever way the scores run."""
    interval: Interval | None
    deals: int
    apart: bool
    """True if the lead is clear, allowing for the number of pairs."""


class Provenance(msgspec.Struct, frozen=True, kw_only=True):
    """All that is needed, beside the terms, to repeat a result."""

    release: str
    seed: str | None
    """On a hall, null for all but staff."""
    statistics: str = ""
    hashes: dict[str, str] = {}
    """A SHA-256 over each entrant's files, by the entrant's name."""
    house_edition: int = 1
    """The version of the house bots that played. It rises when the play of one changes."""


class Standings(msgspec.Struct, frozen=True, kw_only=True):
    """The entrants, strongest first, over the deals that every table has played."""

    tournament: Tournament
    measure: Literal["score", "wins"]
    """A mean of wins is a share, from 0 to 1."""
    lowest_wins: bool
    """True if a lower mean is the better one."""
    relative: bool
    """True if a mean is the difference from the others who held the same seat."""
    deals: int
    voided: int
    """Deals that count for nobody, since the referee aborted a game of them."""
    rows: list[Standing]
    pairs: list[Pair] = []
    """Every pair of entrants, if they were asked for and there are at most 200 entrants."""
    unit: str | None = None
    """The unit in which the game's players state a result."""
    units_per_point: float = 1.0
    notes: list[str] = []
    """What a reader must know, such as how forfeits were counted."""
    provenance: Provenance | None = None
    amendments: list[Amendment] = []
    """The changes that appeals have made. Only staff get them."""


class GameRow(msgspec.Struct, frozen=True, kw_only=True):
    """One seat of one game of a tournament."""

    game_id: str
    deal: int
    table: int
    seat: int
    entrant: str | None
    """Null for the field."""
    score: Score
    """The seat's score, which a substitute may have finished."""
    outcome: Literal["win", "tie", "loss", "forfeit"] | None
    place: int | None
    forfeit: str | None
    """The contract, or `absent`."""
    moves: int
    thinking_ms: int


class OpenTournament(Request, kw_only=True):
    """Open a tournament, which starts when its entrants are connected or `wait` is over.

    With the method `alone`, a marking of the same name is brought up to date instead.
    """

    terms: Terms
    seed: Id | None = None
    hashes: Annotated[dict[Id, Id], msgspec.Meta(max_length=MAX_ENTRANTS)] = {}
    """A hash of each local bot's files, to be kept in the provenance."""
    submitted: Annotated[list[Id], msgspec.Meta(max_length=MAX_ENTRANTS)] = []
    """The entrants for whom the runner plays a submission."""
    assignment: Id = ""
    course: Id = ""
    """Each may be left out where only one fits."""
    scheme: Scheme | None = None
    replaces: Id | None = None
    """A tournament that has not begun, whose place and id this one takes."""


_Reason: TypeAlias = Annotated[str, msgspec.Meta(min_length=1, max_length=1000)]


class VoidGame(Request, kw_only=True):
    """Have a game's deal count for nobody, in a tournament that has ended."""

    tournament: Id
    game_id: Id
    reason: _Reason


class RerunEntrant(Request, kw_only=True):
    """Play an entrant, or a late account, on a finished tournament's deals.

    The answer is the tournament that holds those games. Nobody else's result changes.
    """

    tournament: Id
    entrant: Id
    reason: _Reason
    version: Count | None = None
    """A version to play instead of the one that counts. It counts from then on."""


class StartTournament(Request, kw_only=True):
    """Begin or go on at once, whoever is connected."""

    tournament: Id


class PauseTournament(Request, kw_only=True):
    """Begin no further game until it is started again."""

    tournament: Id


class CancelTournament(Request, kw_only=True):
    """End a tournament for good. The deals that are complete still count."""

    tournament: Id


class ListTournamentGames(Request, kw_only=True):
    """Ask for a page of the games whose deals every table has played, the latest first."""

    tournament: Id
    entrant: Id | None = None
    forfeits: bool = False
    """True for only the games with a forfeit, which is by `entrant` if that is given."""
    game_id: Id | None = None
    """Ask for only this game."""
    after: Annotated[int, msgspec.Meta(ge=0, le=2**31)] | None = None
    """The `next` of the page before."""
    limit: PageSize = 100


class TournamentGame(msgspec.Struct, frozen=True):
    """A finished game, and by seat its entrants' names, with null for the field."""

    summary: GameSummary
    entrants: list[str | None]


class TournamentGamesListed(Reply, kw_only=True):
    """A page of games. A page may be short, or empty, and yet have a `next`."""

    games: list[TournamentGame]
    next: int | None = None


class ListTournaments(Request, kw_only=True):
    """Ask for the last 100 tournaments, the newest first."""

    course: Id = ""
    """Only those of this course."""


class GetTournament(Request, kw_only=True):
    """Ask for one tournament."""

    tournament: Id


class GetStandings(Request, kw_only=True):
    """Ask for a tournament's standings so far."""

    tournament: Id
    first: bool = False
    """True for the standings as they were before any amendment."""
    pairs: bool = False


class ListGameRows(Request, kw_only=True):
    """As staff, ask for the seats of up to 1,000 games, in the order of their ends."""

    tournament: Id
    offset: Count = 0


class TournamentFound(Reply, kw_only=True):
    """A tournament, as the request left it."""

    tournament: Tournament


class TournamentsListed(Reply, kw_only=True):
    """The tournaments that were asked for."""

    tournaments: list[Tournament]


class StandingsFound(Reply, kw_only=True):
    """The standings that were asked for."""

    behind: int = 0
    """How many games have ended since they were worked out."""
    standings: Standings


class GameRowsListed(Reply, kw_only=True):
    """A page of rows. `next` is the offset of the following one."""

    rows: list[GameRow]
    next: int | None = None


ArenaOrder: TypeAlias = (
    OpenTournament
    | VoidGame
    | RerunEntrant
    | SetScheme
    | StartTournament
    | PauseTournament
    | CancelTournament
)
ArenaCommand: TypeAlias = (
    ArenaOrder
    | ListTournamentGames
    | ListTournaments
    | GetTournament
    | GetStandings
    | ListGameRows
    | GetMarks
)
ArenaNotice: TypeAlias = (
    TournamentGamesListed
    | TournamentFound
    | TournamentsListed
    | StandingsFound
    | GameRowsListed
    | MarksFound
)
