"""The messages about a tournament's marks. They go to the arena."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from parlour.messages import Id, Reply, Request


class Band(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A mark for those who are clearly `above` a reference entrant, or `level` with it at least.

    A band with neither is for all who played.
    """

    mark: float
    above: Id | None = None
    level: Id | None = None


class Scheme(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How standings become marks: by `bands`, or on a `scale` between two reference entrants."""

    bands: Annotated[list[Band], msgspec.Meta(max_length=50)] = []
    scale: Annotated[dict[Id, float], msgspec.Meta(max_length=2)] = {}
    """Two reference entrants, each with the mark that its mean is worth."""
    least: float = 0
    most: float = 100
    """The ends of the scale."""
    absent: float = 0
    failed: float = 0
    missing: float = 0
    """The marks for one who never connected, whose bot did not load, or who handed in nothing."""
    column: Annotated[str, msgspec.Meta(max_length=256)] = ""
    """The gradebook's heading for the mark."""
    precision: Annotated[float, msgspec.Meta(gt=0)] | None = None
    """Play as many deals as it takes for a mark on the scale to be within this of the truth."""
    forfeits: Annotated[float, msgspec.Meta(ge=0)] = 0
    """The marks that forfeiting every game costs, besides the scores. Fewer cost their share."""
    contest: bool = False
    """True to mark by a contest within the class, and not by measuring each bot alone."""


Participation: TypeAlias = Literal[
    "played", "absent", "failed", "missing", "pending", "excused", "overridden"
]
"""`pending` means that there is no mark yet, as for a student who still has time."""


class Mark(msgspec.Struct, frozen=True, kw_only=True):
    """One entrant's mark, and why."""

    name: str
    player: str
    mark: float | None
    """Null for a student who is excused, or whose mark is pending."""
    participation: Participation
    reason: str
    is_borderline: bool = False
    tournament: str = ""
    """The id under which their games are kept. After a rerun, it is the rerun's."""
    version: int | None = None
    """The version that earned it."""
    interval: tuple[float, float] | None = None
    """The marks that other deals could well have given the bot, before any penalty."""
    is_teams: bool = False
    """True if `name` is a team's, each of whose members has a mark."""


class SetScheme(Request, kw_only=True):
    """Decide how a tournament is marked, and publish the marks as they are now or withdraw them."""

    tournament: Id
    scheme: Scheme | None = None
    """Null keeps the one that it has."""
    is_published: bool | None = None
    shows_deals: bool = False
    """True if students get their games in another way, so that no later version may play those."""


class GetMarks(Request, kw_only=True):
    """Ask for one's own mark once it is published, or as staff for all as they are now."""

    tournament: Id
    scheme: Scheme | None = None
    """Staff may try another scheme than the tournament's. That changes nothing."""


class MarksFound(Reply, kw_only=True):
    """The marks, in the order of the standings."""

    marks: list[Mark]
    scheme: Scheme
    is_published: bool = False
    published: list[Mark] = []
    """The marks that the students see now. A student gets only their own."""
