"""The game's own events, and how they look from a seat."""

from typing import Literal

from parlour import Event, Moved, Score
from parlour_tarot.rules.discard import shown_part
from parlour_tarot.rules.reckoning import Reckoning


class Dealt(Event, frozen=True):
    """The cards of a deal. A hand or a dog that the viewer may not see is null."""

    milestone = True

    dealer: int
    hands: tuple[tuple[str, ...] | None, ...]
    dog: tuple[str, ...] | None


class DealVoided(Event, frozen=True):
    """A deal scores nothing. For a petit sec, `seat` shows its `hand`."""

    reason: Literal["petit-sec", "all-passed"]
    dealt_again: bool
    """If the cards are dealt again, this deal does not count as one of the game's deals."""
    seat: int | None = None
    hand: tuple[str, ...] = ()


class ContractTaken(Event, frozen=True):
    """The bidding is over, or the table has a preset taker."""

    seat: int
    contract: str


class CallImposed(Event, frozen=True):
    """The table's preset call is made for the taker."""

    card: str


class DogShown(Event, frozen=True):
    """Everyone sees the dog, and the taker picks it up."""

    cards: tuple[str, ...]


class TrickWon(Event, frozen=True, gc=False):
    """A seat took a trick."""

    seat: int


class DealScored(Event, frozen=True):
    """A deal is over: its itemised score, and the totals by seat."""

    milestone = True

    reckoning: Reckoning
    scores: tuple[Score, ...]


def conceal(event: Event, viewer: int | None) -> Event:
    if isinstance(event, Moved):
        if " " in event.move and event.seat != viewer and event.move.startswith("discard"):
            verb, *cards = event.move.split()
            return Moved(event.seat, " ".join((verb, *shown_part(cards))))
    elif isinstance(event, Dealt):
        hands = tuple(hand if seat == viewer else None for seat, hand in enumerate(event.hands))
        return Dealt(event.dealer, hands, None)
    return event
