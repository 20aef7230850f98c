"""How strong each of the 1,326 holes is on a board.

Seeded games must repeat on any processor, so matrices are multiplied only while they hold whole
numbers, whose sums are exact in any order.
"""

from functools import lru_cache
from itertools import combinations
from random import Random
from typing import Any, Final, TypeAlias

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

_BITS: Final = (1 << HOLES.astype(np.int64)).sum(axis=1)
_LEFT: Final = 1081
"""The number of holes that are possible once the board is complete."""
PLACES: Final = 2 * _LEFT
"""Places in the order of holes are doubled, so that the middle of a tie is a whole number."""
NEAR_PLACES: Final = 8
"""While cards are to come, this many places count as one within a range, which saves time."""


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
        self.is_possible = self.is_dealt.any(axis=0)
        self._counts = self.is_dealt.sum(axis=0).clip(1)
        self.means = self.mean_of(self.places)
        self.grades = graded(self.means, self.is_possible)

    def mean_of(self, numbers: NDArray[np.integer[Any]]) -> Floats:
        """Average each hole's numbers over the runouts. They are 0 where it is not dealt."""
        means: Floats = numbers.sum(axis=0) / self._counts
        return means

    def places_among(self, weights: Floats) -> NDArray[np.int32]:
        """Return the places that the holes have in a range, whose weights are whole numbers."""
        runouts = len(self.places)
        near = 1 if runouts == 1 else NEAR_PLACES
        width = PLACES // near + 1
        cells = self.places // near + np.arange(0, runouts * width, width)[:, None]
        alike = summed(cells.ravel(), (self.is_dealt * weights).ravel(), runouts * width)
        alike = alike.reshape(runouts, width)
        below = alike.cumsum(axis=1)
        places = ((below - alike / 2) * ((PLACES - 1) / below[:, -1:])).astype(np.int32)
        return np.asarray(places.take(cells) * self.is_dealt, dtype=np.int32)

    def tally(
        self, of: Numbers, count: int, weights: Floats, places: NDArray[np.integer[Any]], steps: int
    ) -> tuple[Floats, Floats, Floats]:
        """Return net wins and meetings for each pair of groups, and each group's levels.

        A place is rounded to one of `steps` values.
        """
        runouts = len(places)
        step_of = tiers(np.arange(PLACES) / PLACES, steps)
        cells = step_of.take(places) + steps * np.arange(runouts)[:, None] + steps * runouts * of
        found = summed(cells.ravel(), (self.is_dealt * weights).ravel(), count * runouts * steps)
        found = found.reshape(count * runouts, steps)
        totals = (found @ np.ones(steps)).reshape(count, runouts)
        wins = (found @ np.tri(steps)).reshape(count, -1) @ found.reshape(count, -1).T
        by_step = np.ones(runouts) @ found.reshape(count, runouts, steps)
        return wins - wins.T, totals @ totals.T, by_step.reshape(count, LEVELS, -1).sum(axis=2)


@lru_cache(maxsize=16)
def strengths_on(board: tuple[int, ...], shuffles: int, seed: int) -> Strengths:
    """Try every river after a turn. After a flop, shuffle the deck and deal it out in pairs."""
    deck = [card for card in range(52) if card not in board]
    if len(board) >= BOARD - 1:
        return Strengths([[*board]] if len(board) == BOARD else [[*board, river] for river in deck])
    rng = Random(f"{board} {seed}")
    orders = [rng.sample(deck, len(deck)) for _ in range(shuffles)]
    return Strengths([[*board, *order[at : at + 2]] for order in orders for at in range(0, 48, 2)])


def hole_number(one: int, two: int) -> int:
    low, high = sorted((one, two))
    return low * (101 - low) // 2 + high - 1


def graded(strengths: Floats, weights: NDArray[np.bool_] | Numbers) -> Numbers:
    return (GRADES * shares_below(strengths, weights.astype(float))).astype(np.int64)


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
    places[order] = (PLACES - 2 * (starts % _LEFT) - lengths).repeat(lengths)
    return places


def shares_below(strengths: Floats, weights: Floats) -> Floats:
    """Return the fraction of the weight that lies below each strength. A tie counts as half."""
    order = np.unique(strengths, return_inverse=True)[1]
    alike = np.bincount(order, weights)
    shares: Floats = ((alike.cumsum() - alike / 2) / alike.sum())[order]
    return shares


def tiers(shares: Floats, count: int) -> Numbers:
    """Sort the shares into `count` tiers. They are narrower at the top, where big pots are won."""
    squares = shares * shares
    return (count * (shares + squares * squares) / 2).astype(np.int64)
