"""The game's own events, and how they look from a seat."""

from parlour import Event


class Dealt(Event, frozen=True):
    """The cards of a deal. A hand that the viewer may not see is null."""

    milestone = True

    dealer: int
    hands: tuple[tuple[str, ...] | None, ...]


class TrickWon(Event, frozen=True):
    """A seat took a trick, and scored for it."""

    seat: int
    points: int


class WentOut(Event, frozen=True):
    """In Dominoes, a seat played its last card."""

    seat: int
    points: int


class DealScored(Event, frozen=True):
    """A deal is over: its points, and the totals, by seat."""

    milestone = True

    points: tuple[int, ...]
    scores: tuple[int, ...]


def conceal(event: Event, viewer: int | None) -> Event:
    if isinstance(event, Dealt):
        hands = tuple(hand if seat == viewer else None for seat, hand in enumerate(event.hands))
        return Dealt(event.dealer, hands)
    return event
