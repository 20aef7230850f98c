"""Checks a history's every action, and its finishing stacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Final

from parlour import Event, IllegalMove
from parlour._text import printable
from parlour_poker.holdem.phh.actions import Follower
from parlour_poker.holdem.phh.history import History, fault
from parlour_poker.holdem.phh.stakes import MAX_AMOUNT, Stakes
from parlour_poker.rules.events import HandEnded, PotWon

MAX_ACTIONS: Final = 50_000
MAX_RAKE: Final = Decimal("0.1")
"""The largest rake that is accepted, as a fraction of the pot."""


@dataclass(frozen=True)
class Outcome:
    """The result of replaying a legal history. Seat 0 is `p1`."""

    events: list[Event]
    """The events as a table would announce them, with amounts in units of `chip`."""
    chip: Decimal
    stacks: list[Decimal] | None
    """The stacks at the end, before any rake. None if the history stops early."""
    rake: Decimal = Decimal(0)
    """The chips that are missing from the history's finishing stacks."""


def check(history: History) -> Outcome:
    """Replay a hand. Raises `ParlourError` at the first fault, with the action and the rule."""
    if len(history.actions or []) > MAX_ACTIONS:
        raise fault(f"a hand has at most {MAX_ACTIONS:,} actions")
    stakes = Stakes.of(history)
    follower, chip = Follower(stakes), stakes.chip
    for number, action in enumerate(history.actions or [], 1):
        try:
            follower.follow(action)
        except IllegalMove as error:
            unit = f"; a chip is {chip:f}" if chip < 1 else ""
            raise fault(
                f"action {number}, '{printable(action, 60)}': {error} ({error.code}{unit})"
            ) from None
    is_whole = history.finishing_stacks is not None
    if _is_unfinished(history, stakes, follower) or not follower.finish(is_whole=is_whole):
        return Outcome(follower.all_events(), chip, None)
    chips = tuple(follower.hand.betting.stacks)
    gains = tuple(after - before for before, after in zip(stakes.dealt.stacks, chips, strict=True))
    events = [*follower.all_events(), HandEnded(chips, gains)]
    stacks = _stacks(history, stakes, follower)
    if history.finishing_stacks is None:
        return Outcome(events, chip, stacks)
    pots = [event for event in events if isinstance(event, PotWon)]
    return Outcome(events, chip, stacks, _rake(history.finishing_stacks, stacks, pots, chip))


def _stacks(history: History, stakes: Stakes, follower: Follower) -> list[Decimal]:
    starts, chips = history.starting_stacks or [], follower.hand.betting.stacks
    return [
        start + (now - dealt) * stakes.chip
        for start, dealt, now in zip(starts, stakes.dealt.stacks, chips, strict=True)
    ]


def _is_unfinished(history: History, stakes: Stakes, follower: Follower) -> bool:
    """PHH lets `finishing_stacks` be those after the last action, with the pot still contested."""
    hand = follower.hand
    is_contested = len(hand.betting.live) - len(hand.mucked) > 1
    return is_contested and history.finishing_stacks == _stacks(history, stakes, follower)


def _rake(
    given: Sequence[Decimal], stacks: Sequence[Decimal], pots: Sequence[PotWon], chip: Decimal
) -> Decimal:
    """Return the rake. The given stacks may differ from ours only by it and by odd chips."""
    refusal = fault(f"finishing_stacks should be [{', '.join(f'{each:f}' for each in stacks)}]")
    seats = [seat for seat, stack in enumerate(stacks) if stack.is_finite()]
    if not all(given[seat].is_finite() and 0 <= given[seat] <= 23 * MAX_AMOUNT for seat in seats):
        raise refusal
    rake = sum((stacks[seat] - given[seat] for seat in seats), Decimal(0))
    is_shared_out = len(seats) == len(stacks)
    if rake > MAX_RAKE * chip * sum(sum(pot.shares) for pot in pots) or (
        is_shared_out and rake < -chip / 2
    ):
        raise refusal
    rake = max(rake, Decimal(0))
    for seat in seats:
        won = [pot for pot in pots if seat in pot.seats]
        odd_taken = sum(pot.shares[pot.seats.index(seat)] - min(pot.shares) for pot in won)
        odd_in_all = sum(sum(pot.shares) % len(pot.shares) for pot in won)
        even = stacks[seat] - odd_taken * chip
        if not even - (rake if won else 0) <= given[seat] <= even + odd_in_all * chip:
            raise refusal
    return rake
