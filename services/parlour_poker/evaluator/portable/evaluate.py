"""The value of one hand. A hand is the sum of its cards, each a number laid out like this:

bits 0 to 31 hold the rank's key, 32 to 47 a count for each suit, and the rest a bit for each card.
"""

from functools import cache
from itertools import combinations
from typing import Final, NamedTuple

from parlour_poker.evaluator.cards import DECK, Cards, parse_hand, parse_omaha
from parlour_poker.evaluator.tables import COLUMNS, ROWS

KEY_BITS: Final = 48
SUIT_MASK: Final = (1 << 13) - 1
NO_HAND: Final = 0x3333 << 32
"""The suits' counts start at 3, so that a fifth card sets the top bit of its count."""
FLUSH_BITS: Final = 0x8888 << 32

KEYS: Final = [ROWS[card // 4] << 16 | COLUMNS[card // 4] | 1 << 32 + card % 4 * 4 for card in DECK]
BITS: Final = [1 << 16 * (card % 4) + card // 4 for card in DECK]
CARDS: Final = [KEYS[byte] | BITS[byte] << KEY_BITS if byte in DECK else 0 for byte in range(256)]


class Tables(NamedTuple):
    flushes: memoryview
    by_size: dict[int, tuple[memoryview, memoryview]]
    """For each size of hand, the two tables `starts` and `values` that tables.py explains."""


@cache
def tables() -> Tables:
    from parlour_poker.evaluator.table_file import load  # slow to import

    _, _, flushes, *rest = (view.cast("H") for view in load())
    return Tables(flushes, {5 + at: (rest[2 * at], rest[2 * at + 1]) for at in range(3)})


def hand_value(hand: int, size: int) -> int:
    """Return the value of `hand`, which is NO_HAND plus `size` different cards."""
    flushes, by_size = tables()
    if flush := hand & FLUSH_BITS:
        suit = (flush.bit_length() - 33) // 4
        return flushes[hand >> KEY_BITS + 16 * suit & SUIT_MASK]
    starts, values = by_size[size]
    return values[starts[hand >> 16 & 0xFFFF] + hand & 0xFFFF]


def eval5(cards: Cards, /) -> int:
    """The value of five cards, from 1, the royal flush, to 7,462."""
    return hand_value(_plain_hand(cards, 5) or _plain_hand(parse_hand(cards, 5), 5), 5)


def eval7(cards: Cards, /) -> int:
    """The value of the best five of seven cards."""
    return hand_value(_plain_hand(cards, 7) or _plain_hand(parse_hand(cards, 7), 7), 7)


def eval_omaha(hole: Cards, board: Cards, /) -> int:
    """The value of the best two of four or five cards, with the best three of three to five."""
    held, shown = ([CARDS[card] for card in cards] for cards in parse_omaha(hole, board))
    threes = [NO_HAND + a + b + c for a, b, c in combinations(shown, 3)]
    return min([hand_value(a + b + three, 5) for a, b in combinations(held, 2) for three in threes])


def _plain_hand(cards: Cards, size: int) -> int:
    """Add up a list, tuple or bytes of `size` different cards. Return 0 for anything else."""
    if not isinstance(cards, (list, tuple, bytes)) or len(cards) != size:
        return 0
    hand = NO_HAND
    try:
        for byte in bytes(cards):
            hand += CARDS[byte]
    except (TypeError, ValueError):
        return 0
    # A repeated card carries, and an unknown one adds nothing: either leaves too few bits.
    return hand if (hand >> KEY_BITS).bit_count() == size else 0
