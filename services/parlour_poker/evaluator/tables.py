"""Works out the tables that the kernel reads.

Each rank has a key of two parts, and the sums of a hand's keys tell which ranks it holds. One sum
is a row and the other a column of a very sparse table. Its rows are slid over one another until
they fit in one array, so a value is `values[starts[row] + column]`.
A flush is looked up by the 13-bit mask of its suit's ranks instead.
"""

from array import array
from collections import defaultdict
from typing import Final

from parlour_poker.evaluator.classes import hand_classes

# Found by random search, such that no two choices of seven ranks have the same sums. Each is two
# digits in base 37, because the AVX2 path adds seven digits within a byte.
ROWS: Final = (647, 619, 47, 359, 1149, 1189, 373, 1316, 881, 117, 1184, 1147, 1119)
COLUMNS: Final = (700, 1079, 197, 84, 1199, 579, 1133, 401, 752, 37, 1031, 736, 451)


def generate() -> "list[array[int]]":
    """The ranks' rows and columns, the flushes, then starts and values for 5, 6 and 7 cards."""
    tables = [array("H", ROWS), array("H", COLUMNS), _flushes()]
    hands = {
        tuple(sorted(hand.five)): value
        for value, hand in hand_classes().items()
        if not hand.is_suited
    }
    tables += _overlay(hands)
    for _ in (6, 7):
        hands = _with_one_more_card(hands)
        tables += _overlay(hands)
    return tables


def _flushes() -> "array[int]":
    """Make the table of flushes. Seven cards with a flush cannot hold a full house or quads."""
    values = array("H", [0]) * (1 << 13)
    for value, hand in hand_classes().items():
        if hand.is_suited:
            values[sum(1 << rank for rank in hand.five)] = value
    for mask in range(1 << 13):
        if mask.bit_count() > 5:
            values[mask] = min(values[mask ^ 1 << rank] for rank in range(13) if mask >> rank & 1)
    return values


def _with_one_more_card(hands: dict[tuple[int, ...], int]) -> dict[tuple[int, ...], int]:
    """Add a card to each hand. The best hands are written last, so that their values stay."""
    return {
        tuple(sorted((*ranks, rank))): value
        for ranks, value in sorted(hands.items(), key=lambda hand: -hand[1])
        for rank in range(13)
        if ranks.count(rank) < 4
    }


def _overlay(hands: dict[tuple[int, ...], int]) -> "list[array[int]]":
    """Give each row, the fullest first, the first start at which its columns are all free."""
    rows: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for ranks, value in hands.items():
        rows[sum(ROWS[rank] for rank in ranks)][sum(COLUMNS[rank] for rank in ranks)] = value
    starts = array("H", [0]) * (max(rows) + 1)
    values = array("H", [0]) * (1 << 16)
    taken = 0  # a bit for each place in `values`
    for row in sorted(rows, key=lambda row: (-len(rows[row]), row)):
        blocked = 0  # a bit for each start
        for column in rows[row]:
            blocked |= taken >> column
        start = starts[row] = (~blocked & (blocked + 1)).bit_length() - 1
        taken |= sum(1 << column for column in rows[row]) << start
        for column, value in rows[row].items():
            values[start + column] = value
    return [starts, values[: taken.bit_length()]]
