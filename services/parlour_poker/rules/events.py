"""The game's own events, and how they look from a seat."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec.structs import replace

from parlour import Event

Hole: TypeAlias = tuple[str, ...]
"""Two cards, or four in Omaha."""


class Dealt(Event, frozen=True, gc=False):
    """A hand begins. Lists are by seat, and a seat without chips is not dealt in."""

    milestone = True

    number: int
    button: int
    big_blind: int
    """The seat that posts it, or the last straddle. The next seat is the first to act."""
    stacks: tuple[int, ...]
    """Before the antes and blinds."""
    antes: tuple[int, ...]
    blinds: tuple[int, ...]
    """What each seat owes, after its ante. A short stack posts what it has."""
    min_bet: int
    dead_antes: bool
    """Whether all antes go to the main pot. If not, a short ante wins only as much from each."""
    holes: tuple[Hole | None, ...]
    """Null where the viewer may not see the cards."""


class BoardDealt(Event, frozen=True, gc=False):
    """The flop, the turn or the river."""

    cards: tuple[str, ...]


class BetReturned(Event, frozen=True, gc=False):
    """A seat took back the part of its bet that nobody called."""

    seat: int
    amount: int


class Showed(Event, frozen=True, gc=False):
    """A seat turned its cards face up."""

    seat: int
    cards: Hole


class Mucked(Event, frozen=True, gc=False):
    """At the showdown, a seat gave up its cards unseen."""

    seat: int


class Ranked(Event, frozen=True, gc=False):
    """What a hand that was shown makes with the whole board."""

    seat: int
    cards: tuple[str, ...]
    """The best five cards, in the order in which they are shown."""
    description: str


class PotWon(Event, frozen=True, gc=False):
    """A pot was paid out, the side pots before the main one. `shares` go with `seats`."""

    pot: int
    """0 for the main pot, 1 for the first side pot."""
    seats: tuple[int, ...]
    shares: tuple[int, ...]


class HandEnded(Event, frozen=True, gc=False):
    """A hand is over: the stacks, and the chips won or lost so far, by seat."""

    milestone = True

    stacks: tuple[int, ...]
    scores: tuple[int, ...]


def is_concealed(event: Event) -> bool:
    return isinstance(event, Dealt) and any(
        stack and hole is None for stack, hole in zip(event.stacks, event.holes, strict=False)
    )


def conceal(event: Event, viewer: int | None) -> Event:
    return _keeping(event, {viewer}) if isinstance(event, Dealt) else event


def conceal_after_end(events: Sequence[Event], viewer: int | None) -> list[Event]:
    """Hide all hole cards except the viewer's own and those that were shown."""
    copy, seen = [], {viewer}
    for event in reversed(events):
        if isinstance(event, Showed):
            seen.add(event.seat)
        elif isinstance(event, Dealt):
            event, seen = _keeping(event, seen), {viewer}
        copy.append(event)
    return copy[::-1]


def _keeping(dealt: Dealt, seats: set[int | None]) -> Dealt:
    holes = tuple(hole if seat in seats else None for seat, hole in enumerate(dealt.holes))
    return replace(dealt, holes=holes)
