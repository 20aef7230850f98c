"""What each contract scores. Points are bad: the lowest total wins."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from parlour_dominoes.rules.cards import DECK, HAND, rank_of, suit_of


@dataclass(frozen=True)
class TrickContract:
    each_spade: int = 0
    each_queen: int = 0
    cards: dict[str, int] = field(default_factory=dict)
    each_trick: int = 0
    first_and_last_trick: int = 0

    def card_points(self, card: str) -> int:
        return (
            self.each_spade * (suit_of(card) == "S")
            + self.each_queen * (rank_of(card) == "Q")
            + self.cards.get(card, 0)
        )

    def trick_points(self, cards: Iterable[str], number: int) -> int:
        """What the winner of a trick scores. Tricks are numbered from 1."""
        return (
            sum(map(self.card_points, cards))
            + self.each_trick
            + self.first_and_last_trick * (number in (1, HAND))
        )


TRICK_CONTRACTS: Final = {
    "parliament": TrickContract(each_trick=-5, cards={"KH": -10}),
    "spades": TrickContract(each_spade=5, cards={"KH": -10}),
    "queens": TrickContract(each_queen=10, cards={"KH": -10}),
    "royalty": TrickContract(cards={"KH": 20, "QS": 10}),
    "guillotine": TrickContract(
        each_spade=5, each_queen=10, cards={"KH": 10}, first_and_last_trick=5
    ),
}
GOING_OUT: Final = (-30, -10)
"""The points in Dominoes for the first player to go out, and for the second."""

CONTRACTS: Final = ("parliament", "spades", "queens", "royalty", "dominoes", "guillotine")

STAKES: Final = {
    name: frozenset(
        card
        for card in DECK
        if contract.each_trick or contract.first_and_last_trick or contract.card_points(card)
    )
    for name, contract in TRICK_CONTRACTS.items()
}
"""The cards that must be taken before a deal stops: all of them where tricks themselves score."""


def worst_deal(contract: str) -> int:
    """A bound on what one player can score in one deal."""
    if contract == "dominoes":
        return 0
    scoring = TRICK_CONTRACTS[contract]
    return (
        sum(max(0, scoring.card_points(card)) for card in DECK) + 2 * scoring.first_and_last_trick
    )
