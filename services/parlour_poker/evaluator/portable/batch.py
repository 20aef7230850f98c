"""The values of a buffer of hands."""

from __future__ import annotations

import operator
from array import array
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from parlour_poker.evaluator.cards import DECK, parse_row
from parlour_poker.evaluator.portable.arrays import BITS, KEYS, hand_values

BLOCK_ROWS: Final = 1 << 14
"""Hands are evaluated this many at a time, which limits the working memory."""


def evaluate_batch(hands: Any, size: int) -> array[int]:
    rows = _read_rows(memoryview(hands), operator.index(size))
    size, values = rows.shape[1], array("H")
    for start in range(0, len(rows), BLOCK_ROWS):
        block = rows[start : start + BLOCK_ROWS]
        bits = BITS.take(block, mode="clip").sum(axis=1)
        is_bad = (np.bitwise_count(bits) != size) | (block.max(axis=1) >= len(DECK))
        for row in np.flatnonzero(is_bad):
            parse_row(start + int(row), block[row].tolist(), size)  # says what is wrong
        found = hand_values(KEYS[block].sum(axis=1), bits, size)
        values.frombytes(found.astype(np.uint16).tobytes())
    return values


def _read_rows(view: memoryview, size: int) -> NDArray[np.uint8]:
    if view.itemsize != 1:
        raise ValueError(f"a card is one byte, not {view.itemsize}: use the type uint8")
    if view.ndim != 2 and not (view.ndim == 1 and size):
        raise ValueError("hands have the shape (N, 5..7), or are flat with a size")
    cards = np.asarray(view).view(np.uint8)
    width = cards.shape[1] if view.ndim == 2 else size
    if size and size != width:
        raise ValueError(f"each row needs `size` cards, not {width}")
    if not 5 <= width <= 7:
        raise ValueError(f"each row needs 5 to 7 cards, not {width}")
    rows, spare = divmod(cards.size, width)
    if spare:
        raise ValueError(f"row {rows}: {width} cards are needed, not {spare}")
    return cards.reshape(rows, width)
