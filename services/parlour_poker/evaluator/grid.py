"""The 169 kinds of starting hand, as the 13 × 13 grid that players know."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Final

from parlour_poker.evaluator.cards import RANKS
from parlour_poker.evaluator.classes import DESCENDING
from parlour_poker.evaluator.range_equity import HandEquity
from parlour_poker.evaluator.ranges import Combo


def _name(row: int, column: int) -> str:
    kind = "" if row == column else "s" if row > column else "o"
    return RANKS[max(row, column)] + RANKS[min(row, column)] + kind


GRID: Final = [[_name(row, column) for column in DESCENDING] for row in DESCENDING]
"""Aces first. The pairs are on the diagonal, and the suited hands above it."""


def cell_of(combo: Combo) -> str:
    (high, suit), (low, other_suit) = divmod(combo[0], 4), divmod(combo[1], 4)
    return _name(high, low) if suit == other_suit else _name(low, high)


def weights_by_cell(weights: Mapping[Combo, float]) -> dict[str, float]:
    """Return the fraction of each cell's hands that a range holds."""
    cells = defaultdict[str, float](float)
    for combo, weight in weights.items():
        name = cell_of(combo)
        cells[name] += weight / {"": 6, "s": 4, "o": 12}[name[2:]]
    return dict(cells)


def equities_by_cell(hands: Mapping[Combo, HandEquity]) -> dict[str, float]:
    """Average the equities within each cell, weighting each hand by how often it is held."""
    won, held = defaultdict[str, float](float), defaultdict[str, float](float)
    for combo, hand in hands.items():
        won[cell_of(combo)] += hand.equity * hand.frequency
        held[cell_of(combo)] += hand.frequency
    return {name: won[name] / held[name] for name in held}
