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
    """The seat that has the button."""
    blinds: list[int] = field(default_factory=list)
    """The blind that each seat was due to post. Most other lists are by seat too."""
    min_bet: int = 0
    """The least opening bet, which is the big blind."""
    street: Street = "preflop"
    """`preflop`, `flop`, `turn` or `river`."""
    actor: int = CHANCE
    """The seat to move, or `CHANCE` (-1) or `OVER` (-2)."""
    to_call: int = 0
    """What a call would cost the actor."""
    board: list[str] = field(default_factory=list)
    """The shared cards that have been dealt."""
    holes: list[Hole | None] = field(default_factory=list)
    """Each seat's cards, or null where they are hidden."""
    shown: list[bool] = field(default_factory=list)
    """Whether each seat has shown its cards."""
    statuses: list[Status] = field(default_factory=list)
    """`playing`, `all-in`, `folded`, `mucked`, or `out` for a seat with no chips."""
    stacks: list[int] = field(default_factory=list)
    """The chips that each seat has left to bet."""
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
    """Each shown hand in words, such as `Fours Full of Kings`."""
    best_fives: list[tuple[str, ...] | None] = field(default_factory=list)
    """The best five cards of each shown hand."""
    winnings: list[int] = field(default_factory=list)
    """The chips that each seat has taken from this hand's pots."""
    scores: list[int] = field(default_factory=list)
    """The chips that each seat has won or lost in the finished hands."""
