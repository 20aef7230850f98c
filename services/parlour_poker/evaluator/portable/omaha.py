"""Omaha on arrays of cards. It tries every choice of five cards, so it needs no extra tables."""

from __future__ import annotations

from array import array
from itertools import combinations
from math import comb
from typing import Any, Final

import numpy as np

from parlour_poker.evaluator.cards import DECK, omaha_rows, parse_omaha_row
from parlour_poker.evaluator.portable.arrays import (
    BITS,
    KEYS,
    Numbers,
    hand_values,
    split_mix_64,
    winners,
)
from parlour_poker.evaluator.spot import OmahaSpot

BLOCK_ROWS: Final = 1 << 11
_CHOOSE: Final = np.array([[comb(among, count) for among in DECK] for count in range(6)])


def evaluate_batch(holes: Any, boards: Any) -> array[int]:
    own, shared = (np.asarray(view).view(np.uint8) for view in omaha_rows(holes, boards))
    values = array("H")
    for start in range(0, len(own), BLOCK_ROWS):
        hole, board = own[start : start + BLOCK_ROWS], shared[start : start + BLOCK_ROWS]
        cards = np.hstack([hole, board])
        different = np.bitwise_count(BITS.take(cards, mode="clip").sum(axis=1))
        for row in np.flatnonzero((different != cards.shape[1]) | (cards.max(axis=1) >= len(DECK))):
            parse_omaha_row(start + int(row), hole[row].tolist(), board[row].tolist())  # raises
        values.frombytes(_values(hole, board).astype(np.uint16).tobytes())
    return values


def count_outcomes(spot: OmahaSpot, first: int, end: int) -> list[float]:
    outcomes = np.zeros(1 << len(spot.holes))
    for start in range(first, end, BLOCK_ROWS):
        numbers = np.arange(start, min(start + BLOCK_ROWS, end))
        decks, later, drawn = np.tile(spot.deck, (len(numbers), 1)), spot.deals, []
        rows = np.arange(len(numbers))
        for lacking in spot.lacking:
            later //= comb(decks.shape[1], lacking)
            choices, numbers = np.divmod(numbers, later)
            is_left = np.ones(decks.shape, bool)
            for count in range(lacking, 0, -1):
                places = _CHOOSE[count].searchsorted(choices, "right") - 1
                choices = choices - _CHOOSE[count, places]
                drawn.append(decks[rows, places])
                is_left[rows, places] = False
            decks = decks[is_left].reshape(len(rows), decks.shape[1] - lacking)
        outcomes += _judge(spot, drawn, len(rows))
    return [float(count) for count in outcomes]


def sample_outcomes(spot: OmahaSpot, seed: int, samples: int) -> list[float]:
    outcomes, needed = np.zeros(1 << len(spot.holes)), sum(spot.lacking)
    for start in range(0, samples, BLOCK_ROWS):
        rows = np.arange(min(BLOCK_ROWS, samples - start))
        randoms = split_mix_64(seed, start * needed, len(rows) * needed) >> 32
        decks, drawn = np.tile(spot.deck, (len(rows), 1)), []
        for turn in range(needed):
            left = decks.shape[1] - turn
            places = randoms[turn::needed] * left >> 32
            drawn.append(decks[rows, places])
            decks[rows, places] = decks[:, left - 1]
        outcomes += _judge(spot, drawn, len(rows))
    return [float(count) for count in outcomes]


def _judge(spot: OmahaSpot, drawn: list[Numbers], deals: int) -> Numbers:
    """Count the deals for each set of winners. `drawn` lists the board's new cards first."""
    cards = iter(drawn)
    board, *holes = (
        np.column_stack(
            [*(np.full(deals, card) for card in known), *(next(cards) for _ in range(lacking))]
        )
        for known, lacking in zip((spot.board, *spot.holes), spot.lacking, strict=True)
    )
    return np.bincount(winners([_values(hole, board) for hole in holes]), None, 1 << len(holes))


def _values(holes: np.ndarray, boards: np.ndarray) -> Numbers:
    twos, threes = (
        np.array(list(combinations(range(cards.shape[1]), count)))
        for cards, count in ((holes, 2), (boards, 3))
    )
    keys, bits = (
        each[holes.T][twos].sum(axis=1)[:, None] + each[boards.T][threes].sum(axis=1)
        for each in (KEYS, BITS)
    )
    return np.asarray(hand_values(keys, bits, 5).min(axis=(0, 1)))
