"""The fields of a view. `view` keeps them up to date, and `text` reads them."""

from dataclasses import dataclass

from parlour import Score, View
from parlour_tarot.rules.deal import Step
from parlour_tarot.rules.reckoning import Reckoning


@dataclass(frozen=True)
class Played:
    """A trick as it lies on the table."""

    leader: int
    cards: list[str]
    """The cards, in the order in which they were played."""
    winner: int
    """The seat that won the trick, or that is winning it so far."""


@dataclass(init=False)
class TarotFields(View):
    players: int
    """How many seats the table has."""
    with_call: bool
    """Whether the taker calls a card to find a partner."""
    deals: int
    """How many deals the game has."""
    deal: int
    """The number of the deal on the table, from 1."""
    dealer: int
    """The seat that dealt. The next seat bids first."""
    actor: int
    """The seat to move, or `CHANCE` (-1) or `OVER` (-2)."""
    step: Step
    """The part of the deal that is being played, such as `bids` or `tricks`."""
    hands: list[list[str] | None]
    """Each seat's sorted cards, or null where they are hidden."""
    hand_sizes: list[int]
    """How many cards each seat holds."""
    bids: list[str | None]
    """Each seat's bid, or null until it has spoken."""
    taker: int | None
    """The highest bidder so far."""
    contract: str | None
    """The highest bid so far."""
    slam: int | None
    """The seat that announced a slam."""
    called: str | None
    """The card that the taker called."""
    partner: int | None
    """The taker's partner, once this seat has seen who holds the called card."""
    alone: bool
    """Whether this seat has seen that the taker has no partner."""
    dog_size: int
    """How many cards the dog has."""
    dog: list[str] | None
    """The dog, which is null until it is shown."""
    discard: list[str]
    """The whole discard for the taker. The others see only its trumps."""
    handfuls: list[list[str]]
    """The cards that each seat has shown in a handful."""
    trick: Played | None
    """The trick in progress, once it has a card."""
    tricks: list[Played]
    """The finished tricks of this deal."""
    reckoning: Reckoning | None
    """The score of the last deal that was scored."""
    scores: list[Score]
    """The totals of the finished deals."""
