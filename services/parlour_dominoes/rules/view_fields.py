"""The fields of a view. `view` keeps them up to date, and `text` reads them."""

from dataclasses import dataclass, field

from parlour import CHANCE, View
from parlour_dominoes.rules.cards import PLAYERS


def lists_by_seat() -> list[list[str]]:
    return [[] for _ in range(PLAYERS)]


@dataclass(kw_only=True)
class GuillotineFields(View):
    deals: int
    """How many deals the game has."""
    dominoes_only: bool
    """True in Dominoes, and false in Guillotine."""
    ace_run: bool = True
    """Whether an ace lets its player carry on, in Dominoes."""
    deal: int = 0
    """The number of the deal on the table, from 1."""
    dealer: int = 0
    """The seat that picks the contract, and plays first."""
    actor: int = CHANCE
    """The seat to move, or `CHANCE` (-1) or `OVER` (-2)."""
    contract: str | None = None
    """The contract of this deal, or null until it is picked."""
    used: list[list[str]] = field(default_factory=lists_by_seat)
    """The contracts that each seat has picked."""
    hands: list[list[str] | None] = field(default_factory=lambda: [None] * PLAYERS)
    """Each seat's cards, sorted for the contract in play, or null where they are hidden."""
    hand_sizes: list[int] = field(default_factory=lambda: [0] * PLAYERS)
    """How many cards each seat holds."""
    played: list[str] = field(default_factory=list)
    """The cards of this deal so far, in order."""
    lacks: list[list[str]] = field(default_factory=lists_by_seat)
    """Cards that a seat has shown it does not hold, by not following suit or by passing."""
    trick: list[str] = field(default_factory=list)
    """The cards of the trick in progress, in the order played."""
    last_trick: list[str] = field(default_factory=list)
    """The cards of the trick before it."""
    spinner: str | None = None
    """The rank that opens each suit in Dominoes, or null before the first card."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The Dominoes table: for each suit, its cards from low to high."""
    in_run: bool = False
    """Whether the seat to move has played an ace, and may play on or pass."""
    points: list[int] = field(default_factory=lambda: [0] * PLAYERS)
    """The points that each seat has scored in this deal."""
    scores: list[int] = field(default_factory=lambda: [0] * PLAYERS)
    """The totals of the finished deals."""
