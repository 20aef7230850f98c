"""The 78 cards, named and numbered as in libtarot: `1H`, `CH` (a knight), `11T`, `EXC`."""

from collections.abc import Iterable
from typing import Final, TypeAlias

from parlour_tarot.rules.violations import broken

SUIT_LETTERS: Final = "HCDST"
SUIT_NAMES: Final = ("hearts", "clubs", "diamonds", "spades", "trumps")
PLAIN_SUITS: Final = range(4)
TRUMPS: Final = 4
NO_SUIT: Final = 5
"""The suit of the Excuse."""

RANKS: Final = (*map(str, range(1, 11)), "J", "C", "Q", "K")
PETIT: Final = "1T"
EXCUSE: Final = "EXC"
OUDLERS: Final = frozenset((PETIT, "21T", EXCUSE))

CARDS_OF: Final = (
    *(tuple(rank + SUIT_LETTERS[suit] for rank in RANKS) for suit in PLAIN_SUITS),
    tuple(f"{rank}T" for rank in range(1, 22)),
    (EXCUSE,),
)
"""The cards of each suit, from low to high."""
DECK: Final = tuple(card for cards in CARDS_OF for card in cards)
"""The names of the cards, in the order of their numbers."""
NUMBER: Final = {card: number for number, card in enumerate(DECK)}
SUIT: Final = {card: suit for suit, cards in enumerate(CARDS_OF) for card in cards}
RANK: Final = {card: rank for cards in CARDS_OF for rank, card in enumerate(cards, 1)}
"""Each card's rank, from 1 to 14 in a suit and from 1 to 21 in trumps."""

KINGS, QUEENS, KNIGHTS, JACKS = (
    tuple(rank + SUIT_LETTERS[suit] for suit in PLAIN_SUITS) for rank in "KQCJ"
)
POINTS: Final = (
    dict.fromkeys(DECK, 0.5)
    | dict.fromkeys(JACKS, 1.5)
    | dict.fromkeys(KNIGHTS, 2.5)
    | dict.fromkeys(QUEENS, 3.5)
    | dict.fromkeys((*KINGS, *OUDLERS), 4.5)
)
"""Each card's points. Halves are exact in binary, so sums of these floats are exact too."""

Hand: TypeAlias = list[list[str]]
"""A list for each suit, for trumps and for the Excuse, each from low to high."""


def sort_cards(cards: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(cards, key=NUMBER.__getitem__))


def hand_of(cards: Iterable[str]) -> Hand:
    hand: Hand = [[], [], [], [], [], []]
    for card in sorted(cards, key=NUMBER.__getitem__):
        hand[SUIT[card]].append(card)
    return hand


def cards_in(hand: Hand) -> list[str]:
    hearts, clubs, diamonds, spades, trumps, excuse = hand
    return [*hearts, *clubs, *diamonds, *spades, *trumps, *excuse]


def read_card(card: str | int) -> str:
    """A card's name, from its name in either case or from its number."""
    if isinstance(card, str) and (name := card.strip().upper()) in NUMBER:
        return name
    if type(card) is int and 0 <= card < len(DECK):
        return DECK[card]
    raise broken("unknown-card", f"{str(card)[:20]!r} is none of them.")


def card_number(card: str) -> int:
    """Hearts are 0 to 13, then come clubs, diamonds, spades and trumps. The Excuse is 77."""
    return NUMBER[read_card(card)]
