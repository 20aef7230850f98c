"""A card is `4 * rank + suit`, with the deuce and clubs as 0."""

import operator
import re
from collections.abc import Iterable
from typing import Final, SupportsIndex, TypeAlias

Cards: TypeAlias = str | Iterable[SupportsIndex | str]
"""Text as people write it, or a sequence of numbers or of names."""

RANKS: Final = "23456789TJQKA"
SUITS: Final = "cdhs"
DECK: Final = range(52)
ACE: Final = 12
MAX_TEXT: Final = 1000

_NAMES: Final = tuple(rank + suit for rank in RANKS for suit in SUITS)
_NUMBERS: Final = {
    spelling: card
    for card, name in enumerate(_NAMES)
    for spelling in (name.lower(), name.replace("T", "10"))
}
# Phones follow a suit's symbol with a selector of its style.
_PLAIN: Final = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_WORD: Final = re.compile(r"""[^\s,;/|()\[\]'"-]+""")
_CARD: Final = re.compile(r"(?:10|.).?")


def card_name(card: int) -> str:
    """`card_name(47)` is `Ks`."""
    return _NAMES[_number(card)]


def parse_cards(cards: Cards) -> list[int]:
    """The numbers of the cards, in their order. An unknown or repeated card is a `ValueError`."""
    numbers: list[int] = []
    for item in [cards] if isinstance(cards, str) else cards:
        for card in _read(item) if isinstance(item, str) else [_number(item)]:
            if card in numbers:
                raise ValueError(f"the card {_NAMES[card]} is repeated")
            numbers.append(card)
    return numbers


def parse_hand(cards: Cards, size: int) -> list[int]:
    hand = parse_cards(cards)
    if len(hand) != size:
        raise ValueError(f"{size} cards are needed, not {len(hand)}")
    return hand


def parse_row(row: int, cards: Cards, size: int) -> list[int]:
    """A hand of a batch."""
    try:
        return parse_hand(cards, size)
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None


def plain(text: str) -> str:
    """In lower case, with letters for the suits' symbols and for the ten."""
    return text.translate(_PLAIN).lower().replace("10", "t")


def _read(text: str) -> Iterable[int]:
    if len(text) > MAX_TEXT:
        raise ValueError(f"cards are written in at most {MAX_TEXT} characters")
    for word in _WORD.findall(text.translate(_PLAIN)):
        for name in _CARD.findall(word):
            if (card := _NUMBERS.get(name.lower())) is None:
                place = f" in {word[:40]!r}" if word != name else ""
                raise ValueError(f"unknown card {name!r}{place}: write cards like Ks, 10d or 4♥")
            yield card


def _number(card: SupportsIndex) -> int:
    if (number := operator.index(card)) not in DECK:
        raise ValueError(f"unknown card {number}: cards are numbered 0 to 51")
    return number
