"""The fields of a view. `view` keeps them up to date, and `text` reads them."""

from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

from parlour import CHANCE, Moved, View
from parlour_poker.rules.events import Hole
from parlour_poker.rules.pots import Pot

Street: TypeAlias = Literal["preflop", "flop", "turn", "river"]
Status: TypeAlias = Literal["playing", "all-in", "folded", "mucked", "out"]

STREETS: Final[dict[int, Street]] = {0: "preflop", 3: "flop", 4: "turn", 5: "river"}


@dataclass(kw_only=True)
class HoldemFields(View):
    hands: int
    """The most hands that the table plays."""
    hole_size: int = 2
    """How many cards a player is dealt: 4 in Omaha."""
    number: int = 0
    """The number of the current hand, from 1."""
    button: int = 0
    blinds: list[int] = field(default_factory=list)
    """The blind that each seat was due to post. Most other lists are by seat too."""
    min_bet: int = 0
    street: Street = "preflop"
    actor: int = CHANCE
    to_call: int = 0
    """What a call would cost the actor."""
    board: list[str] = field(default_factory=list)
    holes: list[Hole | None] = field(default_factory=list)
    """Each seat's cards, or null where they are hidden."""
    shown: list[bool] = field(default_factory=list)
    statuses: list[Status] = field(default_factory=list)
    """A seat is `out` when it has lost all its chips."""
    stacks: list[int] = field(default_factory=list)
    bets: list[int] = field(default_factory=list)
    """The chips that each seat has put in during this round."""
    last_moves: list[str | None] = field(default_factory=list)
    """Each seat's last move in this round."""
    history: list[list[Moved]] = field(default_factory=list)
    """This hand's moves, in a list for each street."""
    pot: int = 0
    """Every chip in the middle, this round's bets included."""
    pots: list[Pot] = field(default_factory=list)
    """The earlier rounds' chips: the main pot, and then the side pots."""
    descriptions: list[str | None] = field(default_factory=list)
    best_fives: list[tuple[str, ...] | None] = field(default_factory=list)
    """Each seat's best five cards. These and `descriptions` are known at the showdown."""
    winnings: list[int] = field(default_factory=list)
    """The chips that each seat has taken from this hand's pots."""
    scores: list[int] = field(default_factory=list)
    """The chips that each seat has won or lost in the finished hands."""
