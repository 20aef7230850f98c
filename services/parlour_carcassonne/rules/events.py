"""The game's own events. Everybody sees all of them: only the tiles to come are secret."""

from parlour import Event
from parlour_carcassonne.rules.board import Claim
from parlour_carcassonne.rules.tiles import Feature


class TileDrawn(Event, frozen=True, gc=False):
    """A seat drew a tile, and shows it."""

    seat: int
    kind: str


class TileDiscarded(Event, frozen=True):
    """The tile fits nowhere and leaves the game. The same seat draws again."""

    kind: str


class RegionScored(Event, frozen=True):
    """Each of `seats` scores `points` for the region on which `followers` stand."""

    feature: Feature
    points: int
    seats: tuple[int, ...]
    followers: tuple[Claim, ...]


class RegionCompleted(RegionScored, frozen=True):
    """Each of `seats` scores `points` for a completed region, and its followers go home."""

    milestone = True


class RegionCounted(RegionScored, frozen=True):
    """At the end, each of `seats` scores `points` for a field or an unfinished region."""


class SeatWithdrawn(Event, frozen=True):
    """An ejected seat leaves the game, and its followers the board."""

    milestone = True

    seat: int
    followers: tuple[Claim, ...]


class GameScored(Event, frozen=True):
    """The game is over: the totals, by seat."""

    milestone = True

    scores: tuple[int, ...]


def conceal(event: Event, viewer: int | None) -> Event:
    return event
