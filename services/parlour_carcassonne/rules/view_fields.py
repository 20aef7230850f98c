"""The fields of a view. `view` keeps them up to date, and `text` reads them."""

from dataclasses import dataclass, field
from typing import Literal

from parlour import CHANCE, View
from parlour_carcassonne.rules.board import Claim
from parlour_carcassonne.rules.tiles import COUNTS, DECK, KINDS, START, Feature, Segment, Tile


@dataclass(kw_only=True)
class CarcassonneFields(View):
    farmers: bool
    """Whether followers may be put in fields."""
    scores: list[int]
    """Each seat's points so far."""
    by_feature: list[dict[Feature, int]]
    """Each seat's score, split into road, city, cloister and field."""
    supplies: list[int]
    """The number of followers that each seat has in hand."""
    actor: int = CHANCE
    """The seat to move, or `CHANCE` (-1) or `OVER` (-2)."""
    mover: int = 0
    """Whose turn it is, even while the tile is being drawn."""
    step: Literal["tile", "follower"] | None = None
    """What the actor is asked for."""
    drawn: str | None = None
    """The kind of tile that the actor has drawn, or null once it is placed."""
    tiles: list[Tile] = field(default_factory=lambda: [START])
    """The tiles, in the order in which they were placed."""
    followers: list[Claim] = field(default_factory=list)
    """The followers on the board. A position is named as its tile lies, after rotation."""
    remaining: dict[str, int] = field(default_factory=lambda: {k: DECK.count(k) for k in COUNTS})
    """How many of each kind are still to be drawn."""
    discarded: list[str] = field(default_factory=list)
    """The kinds of the tiles that fitted nowhere, and left the game."""
    withdrawn: list[int] = field(default_factory=list)
    """The seats that were ejected."""
    kinds: dict[str, tuple[Segment, ...]] = field(default_factory=KINDS.copy)
    """What each kind looks like at rotation 0."""
