"""How strong each of the 1,326 holes is on a board, and how groups of like holes fare together.

Seeded games must repeat on any processor, so matrices are multiplied only while they hold whole
numbers, whose sums are exact in any order.
"""

from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations
from random import Random
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour_poker import eval_many
from parlour_poker.rules.cards import BOARD

Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = NDArray[np.int64]

HOLES: Final = np.array(list(combinations(range(52), 2)), dtype=np.uint8)
GRADES: Final = 200
"""A hole's grade says in which of so many equal parts of all holes it lies, from the worst up."""
LEVELS: Final = 16
"""Of strength on the whole board, for the betting of later rounds."""
LEVEL_GRADES: Final = np.array(
    [12, 36, 60, 81, 99, 114, 127, 139, 149, 158, 166, 173, 179, 185, 191, 197]
)
"""The grade in the middle of each."""
BUCKETS: Final = 48
PREFLOP_FILE: Final = "preflop.npy"
PREFLOP_SCALE: Final = 127

_BITS: Final = (1 << HOLES.astype(np.int64)).sum(axis=1)
_LEFT: Final = 1081
"""The holes that a whole board leaves."""
_PLACES: Final = 2 * _LEFT
"""So that the middle of a tie is a whole number."""


class Buckets(NamedTuple):
    """Groups of holes that the solver plays alike."""

    of: Numbers
    """By hole."""
    grades: Numbers
    edges: Floats
    """How much more often the row beats the column than it loses to it."""
    futures: Floats
    """The chance of each level."""


class Strengths:
    """On some of the ways in which a board may be completed."""

    def __init__(self, runouts: list[list[int]]) -> None:
        boards = np.array(runouts, dtype=np.uint8)
        self.is_dealt = (1 << boards.astype(np.int64)).sum(axis=1)[:, None] & _BITS == 0
        cards = np.empty((len(boards), len(HOLES), BOARD + 2), dtype=np.uint8)
        cards[:, :, :BOARD], cards[:, :, BOARD:] = boards[:, None], HOLES
        dealt = cards.reshape(-1, BOARD + 2).compress(self.is_dealt.ravel(), axis=0)
        values = np.frombuffer(eval_many(dealt), dtype=np.uint16).reshape(len(boards), -1)
        self.places = np.zeros(self.is_dealt.shape, dtype=np.int16)
        self.places[self.is_dealt] = _places(values)
        counts = self.is_dealt.sum(axis=0)
        self.is_possible = counts > 0
        self.means: Floats = self.places.sum(axis=0) / counts.clip(1)
        squares = np.square(self.places, dtype=np.int32).sum(axis=0) / counts.clip(1)
        self.spreads: Floats = squares - self.means * self.means
        self.grades = graded(self.means, self.is_possible)

    def buckets(self, weights: Floats) -> Buckets:
        """Each holds a like share of the weights. With cards to come, draws are kept apart."""
        weights = np.ceil(1000 / weights.max() * weights).clip(1) * self.is_possible
        shares = _shares_below(self.means, weights)
        if len(self.places) == 1:
            of, order = _tiers(shares, BUCKETS), np.arange(BUCKETS, dtype=float)
            edges, futures = np.sign(order[:, None] - order), np.zeros((BUCKETS, LEVELS))
        else:
            tiers = _tiers(shares, BUCKETS // 2)
            of = 2 * tiers + (self.spreads > _means(tiers, self.spreads, weights)[tiers])
            wins, meetings, levels = self.tally(of, BUCKETS, weights, 2 * LEVELS)
            edges, futures = wins / meetings.clip(1), levels / levels.sum(axis=1)[:, None].clip(1)
        return Buckets(of, _means(of, self.grades, weights).astype(np.int64), edges, futures)

    def tally(
        self, of: Numbers, count: int, weights: Floats, steps: int
    ) -> tuple[Floats, Floats, Floats]:
        """For each two groups, the wins less the losses and the meetings; and each group's levels.

        Hands are told apart by so many steps of strength.
        """
        runouts = len(self.places)
        step_of = _tiers(np.arange(_PLACES) / _PLACES, steps)
        cells = (np.arange(runouts)[:, None] * count + of) * steps + step_of.take(self.places)
        found = np.bincount(
            cells.ravel(), (self.is_dealt * weights).ravel(), runouts * count * steps
        ).reshape(runouts, count, steps)
        totals = found @ np.ones(steps)
        wins = (found @ np.tri(steps) @ found.transpose(0, 2, 1)).sum(axis=0)
        levels = found.sum(axis=0).reshape(count, LEVELS, -1).sum(axis=2)
        return wins - wins.T, totals.T @ totals, levels


@lru_cache(maxsize=16)
def strengths_on(board: tuple[int, ...], shuffles: int, seed: int) -> Strengths:
    """Every river after a turn. After a flop, each shuffle of the deck is dealt out in pairs."""
    deck = [card for card in range(52) if card not in board]
    if len(board) >= BOARD - 1:
        return Strengths([[*board]] if len(board) == BOARD else [[*board, it] for it in deck])
    rng = Random(f"{board} {seed}")
    orders = [rng.sample(deck, len(deck)) for _ in range(shuffles)]
    return Strengths([[*board, *it[at : at + 2]] for it in orders for at in range(0, 48, 2)])


def preflop_kinds() -> Numbers:
    """For each hole, which of the 169 it is: its two ranks, the higher first if it is suited."""
    (low, high), suits = (HOLES // 4).astype(np.int64).T, HOLES % 4
    kinds: Numbers = np.where(suits[:, 0] == suits[:, 1], 13 * high + low, 13 * low + high)
    return kinds


@cache
def preflop_buckets() -> Buckets:
    """From the table that `fit.py` makes."""
    with files(__package__).joinpath(PREFLOP_FILE).open("rb") as file:
        table = np.load(file).astype(float)
    of, edges, levels = preflop_kinds(), table[:, :-LEVELS], table[:, -LEVELS:]
    combinations = np.bincount(of)
    grades = graded((edges * combinations).sum(axis=1), combinations)
    return Buckets(of, grades, edges / PREFLOP_SCALE, levels / levels.sum(axis=1)[:, None])


def hole_number(one: int, two: int) -> int:
    return int(np.flatnonzero((1 << one | 1 << two) == _BITS)[0])


def graded(strengths: Floats, weights: NDArray[np.bool_] | Numbers) -> Numbers:
    return (GRADES * _shares_below(strengths, weights.astype(float))).astype(np.int64)


def summed(groups: Numbers, weights: Floats, count: int) -> Floats:
    """The weight of each group."""
    return np.asarray(np.bincount(groups, weights, count), dtype=np.float64)


def _places(values: NDArray[np.uint16]) -> NDArray[np.int16]:
    """For each value of each row in turn, twice the worse ones and once the equal ones."""
    order = (values.argsort(kind="stable") + np.arange(0, values.size, _LEFT)[:, None]).ravel()
    ordered = values.take(order)
    is_first = np.append(True, ordered[1:] != ordered[:-1])
    is_first[::_LEFT] = True
    starts = np.flatnonzero(is_first)
    lengths = np.diff(starts, append=values.size)
    places = np.empty(values.size, dtype=np.int16)
    places[order] = (_PLACES - 2 * (starts % _LEFT) - lengths).repeat(lengths)
    return places


def _shares_below(strengths: Floats, weights: Floats) -> Floats:
    """The part of the weights that lies below each strength, with half of what ties with it."""
    order = np.unique(strengths, return_inverse=True)[1]
    alike = np.bincount(order, weights)
    shares: Floats = ((alike.cumsum() - alike / 2) / alike.sum())[order]
    return shares


def _tiers(shares: Floats, count: int) -> Numbers:
    """They are narrower at the top, where the large pots are decided."""
    squares = shares * shares
    return (count * (shares + squares * squares) / 2).astype(np.int64)


def _means(groups: Numbers, values: Floats | Numbers, weights: Floats) -> Floats:
    totals = summed(groups, weights, BUCKETS)
    return summed(groups, weights * values, BUCKETS) / np.maximum(totals, 1)
