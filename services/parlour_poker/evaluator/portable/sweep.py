"""Counts the outcomes between two ranges, one board at a time."""

from itertools import combinations, islice

import numpy as np

from parlour_poker.evaluator.cards import DECK
from parlour_poker.evaluator.portable.arrays import BITS, KEYS, Numbers, hand_values
from parlour_poker.evaluator.spot import Spot


def count_outcomes(spot: Spot, part: int, parts: int) -> list[float]:
    ours, theirs = (np.array(combos, np.int64) for combos in spot.combos)
    twins = np.zeros((len(DECK), len(DECK)), np.int64)
    twins[theirs[:, 0], theirs[:, 1]] = theirs[:, 2]
    deck = [card for card in DECK if card not in spot.board + spot.dead]
    outcomes = [0.0] * 4
    for drawn in islice(combinations(deck, spot.to_come), part, None, parts):
        met, lost, not_won = _judge_board(ours, theirs, twins, [*spot.board, *drawn])
        outcomes[1] += met - not_won
        outcomes[2] += lost
        outcomes[3] += not_won - lost
    return outcomes


def _judge_board(
    ours: Numbers, theirs: Numbers, twins: Numbers, board: list[int]
) -> tuple[int, int, int]:
    """Return three weights: all deals, the first range's losses, and its losses and ties."""
    (ours, our_values), (theirs, their_values) = _ranked(ours, board), _ranked(theirs, board)
    # Row N has the weight of their best N combos that hold each card, and last that of all N.
    mass = np.zeros((len(theirs) + 1, len(DECK) + 1), np.int64)
    for column in (theirs[:, 0], theirs[:, 1], -1):
        mass[np.arange(1, len(mass)), column] = theirs[:, 2]
    mass = mass.cumsum(axis=0)
    first, second, weight = ours.T

    def beside(row: Numbers | int) -> int:
        return int(weight @ (mass[row, -1] - mass[row, first] - mass[row, second]))

    # A combo with the very same cards ties, and was taken away twice.
    twice = int(weight @ twins[first, second])
    better = their_values.searchsorted(our_values, "left")
    as_good = their_values.searchsorted(our_values, "right")
    return beside(-1) + twice, beside(better), beside(as_good) + twice


def _ranked(combos: Numbers, board: list[int]) -> tuple[Numbers, Numbers]:
    """The combos that the board leaves possible, the best first, and their values."""
    combos = combos[BITS[combos[:, :2]].sum(axis=1) & BITS[board].sum() == 0]
    keys, bits = (each[combos[:, :2]].sum(axis=1) + each[board].sum() for each in (KEYS, BITS))
    values = hand_values(keys, bits)
    order = values.argsort()
    return combos[order], values[order]
