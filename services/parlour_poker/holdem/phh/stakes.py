"""A history's variant and amounts, checked and turned into whole chips."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Final, Self

from parlour._text import printable
from parlour_poker.holdem.phh.history import History, fault
from parlour_poker.rules.cards import BOARD, DECK
from parlour_poker.rules.events import Dealt
from parlour_poker.rules.variant import NO_LIMIT_TEXAS, POT_LIMIT_OMAHA, Variant

MAX_AMOUNT: Final = 10**15
MAX_PLACES: Final = 8
AMOUNT: Final = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"

VARIANTS: Final = {variant.code: variant for variant in (NO_LIMIT_TEXAS, POT_LIMIT_OMAHA)}
OTHER_VARIANTS: Final = {
    "FT": "fixed-limit Texas hold'em",
    "NS": "no-limit short-deck hold'em",
    "FO/8": "fixed-limit Omaha high-low",
    "F7S": "fixed-limit seven-card stud",
    "F7S/8": "fixed-limit seven-card stud high-low",
    "FR": "fixed-limit razz",
    "N2L1D": "no-limit deuce-to-seven single draw",
    "F2L3D": "fixed-limit deuce-to-seven triple draw",
    "FB": "fixed-limit badugi",
}
_REQUIRED: Final = ("antes", "blinds_or_straddles", "min_bet", "starting_stacks", "actions")
_BY_PLAYER: Final = ("antes", "blinds_or_straddles", "players", "finishing_stacks")
_RAISE: Final = re.compile(rf"\s*p[0-9]+\s+cbr\s+({AMOUNT})", re.IGNORECASE)


@dataclass(frozen=True)
class Stakes:
    variant: Variant
    chip: Decimal
    """The last decimal place that any bet or stack uses."""
    dealt: Dealt
    """The start of the hand, with amounts in chips and no cards yet."""

    @classmethod
    def of(cls, history: History) -> Self:
        _check_fields(history)
        stacks, min_bet = history.starting_stacks or [], history.min_bet or Decimal(0)
        antes, blinds = history.antes or [], history.blinds_or_straddles or []
        raises = [Decimal(found[1]) for found in map(_RAISE.match, history.actions or []) if found]
        # A negative blind is a newcomer's post, and an infinite stack one that is not known.
        amounts = [*antes, *map(Decimal.copy_abs, blinds), min_bet, *raises]
        amounts += [stack for stack in stacks if not stack.is_infinite() or stack < 0]
        chip = _chip(amounts)
        if not (min_bet and all(stacks)):
            raise fault("min_bet and the starting stacks must be more than 0")
        stacks = [min(stack, 2 * sum(amounts, chip)) for stack in stacks]
        seats = list(range(len(stacks)))
        if len(seats) == 2:
            seats.reverse()  # the button posts the small blind
        last_blind = max(reversed(range(len(seats))), key=blinds.__getitem__)
        dealt = Dealt(
            number=1,
            button=len(seats) - 1,
            big_blind=seats[last_blind] if blinds[last_blind] else len(seats) - 1,
            stacks=tuple(int(stack / chip) for stack in stacks),
            antes=tuple(int(antes[seat] / chip) for seat in seats),
            blinds=tuple(int(abs(blinds[seat]) / chip) for seat in seats),
            min_bet=int(min_bet / chip),
            dead_antes=not history.ante_trimming_status,
            holes=(None,) * len(seats),
        )
        return cls(variant_of(history), chip, dealt)


def variant_of(history: History) -> Variant:
    if (code := history.variant.strip().upper()) not in VARIANTS:
        raise fault(
            f"the variant {printable(code, 20)} is {OTHER_VARIANTS.get(code, 'unknown')}; "
            "Parlour plays NT, no-limit Texas hold'em, and PO, pot-limit Omaha"
        )
    return VARIANTS[code]


def _check_fields(history: History) -> None:
    most = (len(DECK) - BOARD) // variant_of(history).hole
    if missing := [name for name in _REQUIRED if getattr(history, name) is None]:
        raise fault(f"the history lacks {', '.join(missing)}")
    players = len(history.starting_stacks or [])
    if not 2 <= players <= most:
        raise fault(f"a hand has 2 to {most} starting_stacks, not {players}")
    for name in _BY_PLAYER:
        if (values := getattr(history, name)) is not None and len(values) != players:
            raise fault(f"{name} has {len(values)} entries for {players} players")


def _chip(amounts: Sequence[Decimal]) -> Decimal:
    for amount in amounts:
        is_in_range = amount.is_finite() and 0 <= amount <= MAX_AMOUNT
        if not is_in_range or amount != round(amount, MAX_PLACES):
            raise fault(
                f"the amount {printable(str(amount), 40)} is not from 0 to {MAX_AMOUNT:,}, "
                f"with at most {MAX_PLACES} decimal places"
            )
    chips = (Decimal(10) ** -places for places in range(MAX_PLACES + 1))
    return next(chip for chip in chips if not any(amount % chip for amount in amounts))
