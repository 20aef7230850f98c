"""What this package adds to `parlour game check`."""

from collections.abc import Iterable
from random import Random
from typing import Any, Final

from parlour import Event, Moved
from parlour.testing import Cases
from parlour_tarot.rules.events import Dealt

TABLES: Final[list[tuple[int, dict[str, object]]]] = [
    (4, {"deals": 2}),
    (3, {"deals": 1}),
    (5, {"deals": 2}),
    (5, {"deals": 1, "with_call": False, "redeal": True}),
    (5, {"deals": 2, "taker": 1, "lead_called_suit": True, "split": "equal"}),
    (5, {"deals": 1, "taker": 4, "call": "KS"}),
    (3, {"deals": 1, "taker": 2}),
]
MISTAKES: Final = [
    "pass",
    "slam",
    "call QH",
    "call 1T",
    "call",
    "discard",
    "handful",
    "kh",
    "22T",
    "EXC",
]


def twin(steps: list[Any], viewer: int | None, rng: Random) -> list[Event] | None:
    """Return the steps with two cards swapped that the viewer has neither held nor seen."""
    start = max(index for index, step in enumerate(steps) if isinstance(step, Dealt))
    dealt, moves = steps[start], steps[start + 1 :]
    words = [(step.seat, *step.move.split()) for step in moves]
    seen = set() if viewer is None else set(dealt.hands[viewer])
    for seat, verb, *cards in words:
        if verb == "discard" and seat != viewer:
            seen |= {card for card in cards if card.endswith("T")}
        elif verb != "call":
            seen |= {verb, *cards}
    if not {"garde-sans", "garde-contre"} & seen:
        seen |= set(dealt.dog)
    hidden = [card for packet in (*dealt.hands, dealt.dog) for card in packet if card not in seen]
    if len(hidden) < 2:
        return None
    one, other = rng.sample(hidden, 2)
    # The partner is the secret most worth moving.
    one = next((word[2] for word in words if word[1] == "call" and word[2] in hidden), one)

    def swapped(cards: Iterable[str]) -> tuple[str, ...]:
        return tuple({one: other, other: one}.get(card, card) for card in cards)

    hands = tuple(map(swapped, dealt.hands))
    if any([card for card in hand if card[-1] == "T" or card == "EXC"] == ["1T"] for hand in hands):
        return None
    moves = [
        Moved(step.seat, " ".join(swapped(step.move.split())))
        if step.move.startswith("discard")
        else step
        for step in moves
    ]
    return [*steps[:start], Dealt(dealt.dealer, hands, swapped(dealt.dog)), *moves]


CASES: Final = Cases(tables=TABLES, mistakes=MISTAKES, twin=twin)
