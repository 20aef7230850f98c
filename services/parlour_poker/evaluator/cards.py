"""Reads and writes cards. A card's number is `4 * rank + suit`, where the deuce and clubs are 0."""

import operator
import re
from collections.abc import Iterable
from typing import Any, Final, SupportsIndex, TypeAlias

Cards: TypeAlias = str | Iterable[SupportsIndex | str]
"""Text as people write it, or a sequence of numbers or of names."""

RANKS: Final = "23456789TJQKA"
SUITS: Final = "cdhs"
DECK: Final = range(52)
ACE: Final = 12
MAX_TEXT: Final = 1000
OMAHA_HOLE: Final = range(4, 6)
OMAHA_BOARD: Final = range(3, 6)

_NAMES: Final = tuple(rank + suit for rank in RANKS for suit in SUITS)
_NUMBERS: Final = {
    spelling: card
    for card, name in enumerate(_NAMES)
    for spelling in (name.lower(), name.replace("T", "10"))
}
# Phones add an invisible style selector after a suit's symbol, which is dropped here.
_PLAIN: Final = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_WORD: Final = re.compile(r"""[^\s,;/|()\[\]'"-]+""")
_CARD: Final = re.compile(r"(?:10|.).?")


def card_name(card: int) -> str:
    """`card_name(47)` is `Ks`."""
    return _NAMES[_number(card)]


def parse_cards(cards: Cards) -> list[int]:
    """Return the cards' numbers in order. An unknown or repeated card raises `ValueError`."""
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
    """Parse one hand of a batch. An error names its row."""
    try:
        return parse_hand(cards, size)
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None


def parse_omaha(hole: Cards, board: Cards) -> tuple[list[int], list[int]]:
    held, shown = parse_cards(hole), parse_cards(board)
    if len(held) not in OMAHA_HOLE:
        raise ValueError(f"4 or 5 hole cards are needed, not {len(held)}")
    if len(shown) not in OMAHA_BOARD:
        raise ValueError(f"a board of 3 to 5 cards is needed, not {len(shown)}")
    parse_cards(held + shown)
    return held, shown


def parse_omaha_row(row: int, hole: Cards, board: Cards) -> tuple[list[int], list[int]]:
    try:
        return parse_omaha(hole, board)
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None


def omaha_rows(holes: Any, boards: Any) -> tuple[memoryview, memoryview]:
    """Check the shapes of a batch's buffers, which the kernel relies on, and return them."""
    own, shared = memoryview(holes), memoryview(boards)
    for name, view, sizes in (("holes", own, OMAHA_HOLE), ("boards", shared, OMAHA_BOARD)):
        if view.itemsize != 1:
            raise ValueError(f"a card is one byte, not {view.itemsize}: use the type uint8")
        if not view.shape or view.ndim != 2 or view.shape[1] not in sizes:
            raise ValueError(f"{name} have the shape (N, {sizes[0]}..5), not {view.shape}")
    if len(own) != len(shared):
        raise ValueError(f"each hole needs a board: there are {len(own):,} and {len(shared):,}")
    return own, shared


def plain(text: str) -> str:
    """Return the text in lower case, with letters for the suits' symbols and for the ten."""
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
