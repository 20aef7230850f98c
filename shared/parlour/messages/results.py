"""The messages that ask about finished games: statistics, leaderboards and lists of records."""

from datetime import datetime
from typing import Annotated, Final, TypeAlias

import msgspec

from parlour.game import Score
from parlour.messages import Count, Id, Reply, Request
from parlour.results import GameResult

MAX_PAGE: Final = 200

PageSize: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=MAX_PAGE)]


class Results(msgspec.Struct, frozen=True):
    """How a player's rated games came out. Each game counts in exactly one of these."""

    wins: int = 0
    losses: int = 0
    ties: int = 0
    forfeits: int = 0


class Stats(msgspec.Struct, frozen=True, kw_only=True):
    """One player at one game. Null means none yet, which is not zero."""

    player: str
    game: str
    results: Results | None = None
    rating: float | None = None
    """The estimate of skill, less three times its uncertainty. A newcomer would have 0."""
    uncertainty: float | None = None
    ranking: int | None = None
    """From 1. Equal ratings share a ranking."""
    high_score: Score | None = None
    """The best score, which in some games is the lowest."""


class GameSummary(msgspec.Struct, frozen=True, kw_only=True):
    """A finished game without its events. The fields are those of its record."""

    id: str
    game: str
    table: str | None
    started: datetime
    players: list[str]
    scores: list[Score]
    ejected: list[int]
    """The seats whose players were ejected."""
    substituted: list[int]
    chosen_deal: bool
    aborted: str | None
    public: bool = False
    """True if anyone may have a spectator's copy of the record."""
    result: GameResult | None = None
    course_id: str = ""
    """The course that it was played in, if any. Nobody outside that course may have it."""
    assignment_id: str = ""


class GetStats(Request, kw_only=True):
    """Ask for some players' statistics at one game."""

    game: Id
    players: Annotated[list[Id], msgspec.Meta(max_length=MAX_PAGE)]


class GetLeaderboard(Request, kw_only=True):
    """Ask for a page of a game's players, the best first."""

    game: Id
    offset: Count = 0
    limit: PageSize = 100


class ListRecords(Request, kw_only=True):
    """Ask for a page of the finished games that one may have, newest first."""

    game: Id | None = None
    player: Id | None = None
    after: Annotated[str, msgspec.Meta(max_length=128)] | None = None
    """The `next` of the page before."""
    limit: PageSize = 100
    tournament: Id | None = None
    """A tournament's id, to list only its games."""
    since: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    until: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    """Only the games that began from `since` on, and before `until`."""


class StatsFound(Reply, kw_only=True):
    """The statistics that were asked for, in order."""

    stats: list[Stats]
    ranked: int
    """How many players the game's leaderboard has."""
    unknown: list[str] = []
    """The names asked for that have neither statistics nor an account."""


class RecordsListed(Reply, kw_only=True):
    """A page of games. A page may be short, or empty, and yet have a `next`."""

    games: list[GameSummary]
    next: str | None = None


ResultCommand: TypeAlias = GetStats | GetLeaderboard | ListRecords
ResultNotice: TypeAlias = StatsFound | RecordsListed
