"""How strong each of the 1,326 holes is on a board, and how groups of similar holes compare.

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
"""The holes are sorted from worst to best, and cut into this many equal grades."""
LEVELS: Final = 16
"""The betting of later rounds tells this many levels of final strength apart."""
LEVEL_GRADES: Final = np.array(
    [12, 36, 60, 81, 99, 114, 127, 139, 149, 158, 166, 173, 179, 185, 191, 197]
)
"""The grade in the middle of each level."""
BUCKETS: Final = 48
PREFLOP_FILE: Final = "preflop.npy"
PREFLOP_SCALE: Final = 127

_BITS: Final = (1 << HOLES.astype(np.int64)).sum(axis=1)
_LEFT: Final = 1081
"""The number of holes that are possible once the board is complete."""
_PLACES: Final = 2 * _LEFT
"""Places in the order of holes are doubled, so that the middle of a tie is a whole number."""


class Buckets(NamedTuple):
    """Groups of holes that the solver plays alike."""

    of: Numbers
    """The bucket of each hole."""
    grades: Numbers
    edges: Floats
    """How much more often the row beats the column than it loses to it."""
    futures: Floats
    """For each bucket, the chance of ending at each level."""


class Strengths:
    """The strength of every hole on a sample of the ways to complete a board."""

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
        """Group the holes into buckets. While cards are to come, draws get their own buckets."""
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
        """Return net wins and meetings for each pair of groups, and each group's levels.

        Strength is rounded to one of `steps` values.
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
    """Try every river after a turn. After a flop, shuffle the deck and deal it out in pairs."""
    deck = [card for card in range(52) if card not in board]
    if len(board) >= BOARD - 1:
        return Strengths([[*board]] if len(board) == BOARD else [[*board, river] for river in deck])
    rng = Random(f"{board} {seed}")
    orders = [rng.sample(deck, len(deck)) for _ in range(shuffles)]
    return Strengths([[*board, *order[at : at + 2]] for order in orders for at in range(0, 48, 2)])


def preflop_kinds() -> Numbers:
    """Number each hole's kind, of the 169, by its two ranks, the higher first if it is suited."""
    (low, high), suits = (HOLES // 4).astype(np.int64).T, HOLES % 4
    kinds: Numbers = np.where(suits[:, 0] == suits[:, 1], 13 * high + low, 13 * low + high)
    return kinds


@cache
def preflop_buckets() -> Buckets:
    """Read the buckets from the table that `parlour_poker.fit` makes."""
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
    """Add up the weights within each group."""
    return np.asarray(np.bincount(groups, weights, count), dtype=np.float64)


def _places(values: NDArray[np.uint16]) -> NDArray[np.int16]:
    """Give each value a place in its row: twice the count of worse values, plus the equal ones."""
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
    """Return the fraction of the weight that lies below each strength. A tie counts as half."""
    order = np.unique(strengths, return_inverse=True)[1]
    alike = np.bincount(order, weights)
    shares: Floats = ((alike.cumsum() - alike / 2) / alike.sum())[order]
    return shares


def _tiers(shares: Floats, count: int) -> Numbers:
    """Sort the shares into `count` tiers. They are narrower at the top, where big pots are won."""
    squares = shares * shares
    return (count * (shares + squares * squares) / 2).astype(np.int64)


def _means(groups: Numbers, values: Floats | Numbers, weights: Floats) -> Floats:
    totals = summed(groups, weights, BUCKETS)
    return summed(groups, weights * values, BUCKETS) / np.maximum(totals, 1)
