"""The 32 cards, named by rank and suit: `7C`, `10H`, `QS`."""

from collections.abc import Iterable
from typing import Final

SUITS: Final = ("C", "D", "S", "H")
SUIT_NAMES: Final = {"C": "clubs", "D": "diamonds", "S": "spades", "H": "hearts"}
NATURAL_RANKS: Final = ("7", "8", "9", "10", "J", "Q", "K", "A")
TRICK_RANKS: Final = ("7", "8", "9", "J", "Q", "K", "10", "A")

DECK: Final = tuple(rank + suit for suit in SUITS for rank in NATURAL_RANKS)
NATURAL_ORDER: Final = {card: index for index, card in enumerate(DECK)}
TRICK_ORDER: Final = {
    card: index for index, card in enumerate(rank + suit for suit in SUITS for rank in TRICK_RANKS)
}

PLAYERS: Final = 4
HAND: Final = 8


def suit_of(card: str) -> str:
    return card[-1]


def rank_of(card: str) -> str:
    return card[:-1]


def sort_hand(cards: Iterable[str], contract: str | None) -> list[str]:
    """Sort by suit and then rank. The 10 is just below the jack in Dominoes, or else the ace."""
    return sorted(cards, key=(NATURAL_ORDER if contract == "dominoes" else TRICK_ORDER).__getitem__)
