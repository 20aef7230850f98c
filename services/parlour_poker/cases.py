"""What this package adds to `parlour game check`."""

from random import Random
from typing import Any, Final

from msgspec.structs import replace

from parlour import Event, Moved
from parlour.testing import Cases
from parlour_poker.rules.cards import DECK
from parlour_poker.rules.events import BoardDealt, Dealt
from parlour_poker.rules.hand import Hand

TABLES: Final[list[tuple[int, dict[str, object]]]] = [
    (3, {"hands": 8}),
    (2, {"hands": 12, "stack": 40, "ante": 1}),
    (6, {"hands": 10, "stack": [9, 300, 41, 2, 120, 77], "big_blind_ante": 2, "carry": True}),
    (9, {"hands": 3, "ante": 1}),
]
MISTAKES: Final = [
    "fold",
    "check",
    "call",
    "raise",
    "raise 0",
    "raise -4",
    "raise 4.0",
    "raise ４",
    "Call",
]


def twin(steps: list[Any], viewer: int | None, rng: Random) -> list[Event] | None:
    """Return the steps with other cards dealt to a seat whose cards the viewer never sees."""
    starts = [index for index, step in enumerate(steps) if isinstance(step, Dealt)]
    start = rng.choice(starts)
    end = next((index for index in starts if index > start), len(steps))
    dealt, rest = steps[start], steps[start + 1 : end]
    if end < len(steps):
        hidden = [step.seat for step in rest if isinstance(step, Moved) and step.move == "fold"]
    elif actor_after(dealt, rest) == 0:
        return None  # an ejection of seat 0 could take this hand to its showdown
    else:
        hidden = [seat for seat, hole in enumerate(dealt.holes) if hole]
    if not (hidden := [seat for seat in hidden if seat != viewer]):
        return None
    board = [card for step in rest if isinstance(step, BoardDealt) for card in step.cards]
    used = {*board, *(card for hole in dealt.holes for card in hole or ())}
    holes = list(dealt.holes)
    unused = [card for card in DECK if card not in used]
    holes[rng.choice(hidden)] = tuple(rng.sample(unused, max(len(hole or ()) for hole in holes)))
    return [*steps[:start], replace(dealt, holes=tuple(holes)), *steps[start + 1 :]]


def actor_after(dealt: Dealt, steps: list[Any]) -> int:
    """Return the seat to move. That is the same with or without a pot limit."""
    hand = Hand.begin(dealt)
    for step in steps:
        if isinstance(step, Moved):
            hand.betting.play(step.move)
        else:
            hand.deal_board(step.cards)
    return hand.betting.actor


CASES: Final = Cases(tables=TABLES, mistakes=MISTAKES, twin=twin)
OMAHA_CASES: Final = Cases(tables=[TABLES[0], TABLES[2]], mistakes=MISTAKES, twin=twin)
"""Omaha is checked at fewer tables, since most of its rules are hold'em's."""
