"""Evaluates arrays of hands. A hand is two sums: of its cards' keys, and of its cards' bits."""

from __future__ import annotations

import operator
from array import array
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour_poker.evaluator.cards import DECK, parse_row
from parlour_poker.evaluator.portable import evaluate
from parlour_poker.evaluator.portable.evaluate import FLUSH_BITS, NO_HAND, SUIT_MASK, tables

Numbers: TypeAlias = NDArray[np.int64]

KEYS: Final = np.array(evaluate.KEYS, np.int64)
BITS: Final = np.array(evaluate.BITS, np.int64)
BLOCK_ROWS: Final = 1 << 14
"""Hands are evaluated this many at a time, which limits the working memory."""


def rank_values(keys: Numbers, size: int = 7) -> Numbers:
    """Evaluate the hands without regard to suits. An impossible hand gets an arbitrary value."""
    starts, values = map(np.asarray, tables().by_size[size])
    places = starts.take(keys >> 16 & 0xFFFF, mode="clip") + keys & 0xFFFF
    return np.asarray(values.take(places, mode="clip"), np.int64)


def flush_values(bits: Numbers, suit: int) -> Numbers:
    """Return the value of each hand's flush in `suit`, or 0 if it has none."""
    flushes = np.asarray(tables().flushes)
    return np.asarray(flushes[bits >> 16 * suit & SUIT_MASK], np.int64)


def hand_values(keys: Numbers, bits: Numbers, size: int = 7) -> Numbers:
    values = rank_values(keys, size)
    is_flush = keys + NO_HAND & FLUSH_BITS != 0
    suited = bits[is_flush]
    values[is_flush] = sum(flush_values(suited, suit) for suit in range(4))
    return values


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


def winners(values: list[Numbers]) -> Numbers:
    """Turn each player's values into numbers that have a bit set for every winner."""
    best = np.minimum.reduce(values)
    sets = np.zeros(best.shape, np.int64)
    for player, own in enumerate(values):
        sets += (own == best) * (1 << player)
    return sets


def split_mix_64(seed: int, skipped: int, count: int) -> NDArray[np.uint64]:
    """The kernel's random numbers, after it has drawn `skipped` of them."""
    steps = np.arange(skipped + 1, skipped + 1 + count, dtype=np.uint64)
    bits = steps * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ bits >> 31, np.uint64)
