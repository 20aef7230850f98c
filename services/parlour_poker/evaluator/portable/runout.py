"""Counts the boards on which each set of players wins, when their cards are known."""

from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Final

import numpy as np

from parlour_poker.evaluator.portable.arrays import (
    BITS,
    KEYS,
    Numbers,
    flush_values,
    hand_values,
    rank_values,
    winners,
)
from parlour_poker.evaluator.spot import Spot

_CHOOSE: Final = np.array([[comb(left, copies) for copies in range(6)] for left in range(5)])


def count_boards(spot: Spot, holes: Numbers) -> Numbers:
    """Given the cards for each deal and player, count the boards for each set of winners."""
    is_left = np.ones(52, bool)
    is_left[list(spot.board + spot.dead)] = False
    if not spot.board:
        return np.array([_before_the_flop(deal, is_left.copy()) for deal in holes])
    draws = _choices(np.flatnonzero(is_left), spot.to_come)
    board = list(spot.board)
    keys, bits = (each[draws].sum(axis=1) + each[board].sum() for each in (KEYS, BITS))
    own_keys, own_bits = KEYS[holes].sum(axis=2), BITS[holes].sum(axis=2)
    deal, draw = np.nonzero(own_bits.sum(axis=1)[:, None] & bits == 0)
    values = [
        hand_values(own_keys[deal, player] + keys[draw], own_bits[deal, player] + bits[draw])
        for player in range(len(spot.players))
    ]
    sets = 1 << len(spot.players)
    return np.bincount(deal * sets + winners(values), minlength=len(holes) * sets).reshape(-1, sets)


def _before_the_flop(holes: Numbers, is_left: np.ndarray) -> Numbers:
    """Judge all boards with the same ranks at once, and then correct those that give a flush."""
    is_left[holes] = False
    deck = is_left.reshape(13, 4)
    hands, sets = KEYS[holes].sum(axis=1), 1 << len(holes)

    def tally(values: list[Numbers], ways: Numbers) -> Numbers:
        weights = np.broadcast_to(ways, values[0].shape).ravel()
        return np.bincount(winners(values).ravel(), weights, sets).astype(np.int64)

    keys, ways = _draws(deck.sum(axis=1), 5)
    boards = tally([rank_values(hand + keys) for hand in hands], ways)
    # A flush needs three of its suit on the board, so no board is corrected twice.
    for suit in range(4):
        for size in range(5 - int((holes % 4 == suit).sum(axis=1).max()), 6):
            suited = _choices(4 * np.flatnonzero(deck[:, suit]) + suit, size)
            others, ways = _draws(deck.sum(axis=1) - deck[:, suit], 5 - size)
            keys, bits = KEYS[suited].sum(axis=1)[:, None] + others, BITS[suited].sum(axis=1)
            assumed = [rank_values(hand + keys) for hand in hands]
            flushes = [flush_values(BITS[hole].sum() + bits, suit)[:, None] for hole in holes]
            actual = [np.where(a, a, b) for a, b in zip(flushes, assumed, strict=True)]
            boards += tally(actual, ways) - tally(assumed, ways)
    return boards


def _draws(left: Numbers, size: int) -> tuple[Numbers, Numbers]:
    """Return the key of each choice of ranks, and the number of ways to draw it from `left`."""
    copies = _copies_of_ranks(size)
    ways = _CHOOSE[left, copies].prod(axis=1)
    return (copies @ KEYS[::4])[ways > 0], ways[ways > 0]


@cache
def _copies_of_ranks(size: int) -> Numbers:
    draws = combinations_with_replacement(range(13), size)
    return np.array([[draw.count(rank) for rank in range(13)] for draw in draws])


def _choices(cards: Numbers, size: int) -> Numbers:
    return cards[_places(len(cards), size)]


@cache
def _places(count: int, size: int) -> Numbers:
    places = list(combinations(range(count), size))
    return np.array(places, np.int64).reshape(len(places), size)
