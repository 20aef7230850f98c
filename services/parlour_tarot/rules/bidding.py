"""The contracts, and the call for a partner."""

from collections.abc import Collection
from typing import Final

from parlour_tarot.rules.cards import JACKS, KINGS, KNIGHTS, QUEENS

PASS: Final = "pass"
MULTIPLIERS: Final = {"prise": 1, "garde": 2, "garde-sans": 4, "garde-contre": 6}
CONTRACTS: Final = tuple(MULTIPLIERS)
WITH_DOG: Final = ("prise", "garde")
"""The contracts in which the dog is shown and picked up."""

NEEDED_TO_CALL: Final[dict[str, tuple[str, ...]]] = (
    dict.fromkeys(KINGS, ())
    | dict.fromkeys(QUEENS, KINGS)
    | dict.fromkeys(KNIGHTS, KINGS + QUEENS)
    | dict.fromkeys(JACKS, KINGS + QUEENS + KNIGHTS)
)
"""The cards that can ever be called, and what the taker must hold to call each."""


def bids_after(contract: str | None) -> list[str]:
    return [PASS, *CONTRACTS[0 if contract is None else CONTRACTS.index(contract) + 1 :]]


def duplicate_bid(seat: int, taker: int) -> str:
    """Return a seat's bid in duplicate play: the preset taker bids garde, and the others pass."""
    return "garde" if seat == taker else PASS


def callable_cards(hand: Collection[str]) -> list[str]:
    held = set(hand)
    return [card for card, needed in NEEDED_TO_CALL.items() if held.issuperset(needed)]
