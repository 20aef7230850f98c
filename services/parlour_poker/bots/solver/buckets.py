"""Groups the holes into buckets, whose holes the solver plays alike."""

from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

import numpy as np

from parlour_poker.bots.solver.strengths import (
    HOLES,
    LEVELS,
    PLACES,
    Floats,
    Numbers,
    Strengths,
    graded,
    shares_below,
    summed,
    tiers,
)

BUCKETS: Final = 48
PREFLOP_FILE: Final = "preflop.npy"
PREFLOP_SCALE: Final = 127
TOP_LEVELS: Final = 6
TOP_LEVELS_WEIGHT: Final = 8
"""Before the flop, holes are alike if their edges are, and above all their chances of the best
levels, where big pots are won."""


class Buckets(NamedTuple):
    of: Numbers
    """The bucket of each hole."""
    grades: Numbers
    meetings: Floats
    """The chance that a hole of the row and a hole of the column share no card."""
    edges: Floats
    """How much more often the row beats the column than it loses to it, if they meet."""
    futures: Floats
    """For each bucket, the chance of ending at each level."""


def buckets_on_board(strengths: Strengths, weights: Floats) -> Buckets:
    """Group the holes by their strength within a range. Draws get buckets of their own."""
    weights = np.ceil(1000 / weights.max() * weights).clip(1) * strengths.is_possible
    places = strengths.places_among(weights)
    if len(places) == 1:
        of, steps = tiers(places[0] / PLACES, BUCKETS), BUCKETS
    else:
        means = strengths.mean_of(places)
        spreads = strengths.mean_of(places * places) - means * means
        of, steps = tiers(shares_below(means, weights), BUCKETS // 2), 2 * LEVELS
        of = 2 * of + (spreads > _means(of, spreads, weights)[of])
    tally = strengths.tally(of, BUCKETS, weights, places, steps)
    return _buckets(of, strengths.grades, weights, *tally)


def preflop_kinds() -> Numbers:
    """Number each hole's kind, of the 169, by its two ranks, the higher first if it is suited."""
    (low, high), suits = (HOLES // 4).astype(np.int64).T, HOLES % 4
    kinds: Numbers = np.where(suits[:, 0] == suits[:, 1], 13 * high + low, 13 * low + high)
    return kinds


@cache
def preflop_table() -> Floats:
    """Read the table that `parlour_poker.fit` makes."""
    with files(__package__).joinpath(PREFLOP_FILE).open("rb") as file:
        return np.asarray(np.load(file), dtype=np.float64)


@cache
def preflop_grades() -> Numbers:
    sizes = np.bincount(kinds := preflop_kinds())
    return graded(preflop_table()[:, :-LEVELS] @ sizes, sizes)[kinds]


@cache
def preflop_buckets() -> Buckets:
    table, sizes = preflop_table(), np.bincount(kinds := preflop_kinds())
    best_levels = table[:, : -1 - TOP_LEVELS : -1].cumsum(axis=1)
    of = _merged(np.hstack([table[:, :-LEVELS], TOP_LEVELS_WEIGHT * best_levels]), sizes)
    members = (of == np.arange(BUCKETS)[:, None]) * sizes.astype(float)
    wins, totals = members @ table[:, :-LEVELS] @ members.T, members.sum(axis=1)
    tally = wins, PREFLOP_SCALE * np.outer(totals, totals), members @ table[:, -LEVELS:]
    return _buckets(of[kinds], preflop_grades(), np.ones(len(HOLES)), *tally)


def _merged(rows: Floats, sizes: Numbers) -> Numbers:
    """Merge the most alike rows until one group is left for each bucket, by Ward's method."""
    sizes, groups, products = sizes.copy(), np.arange(len(rows)), rows @ rows.T
    gaps = products.diagonal()[:, None] + products.diagonal() - 2 * products
    costs = gaps * np.outer(sizes, sizes) / (sizes[:, None] + sizes)
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(rows) - BUCKETS):
        one, two = divmod(int(costs.argmin()), len(rows))
        both = (sizes[one] + sizes) * costs[one] + (sizes[two] + sizes) * costs[two]
        both = (both - sizes * costs[one, two]) / (sizes[one] + sizes[two] + sizes)
        costs[one] = costs[:, one] = both
        costs[two] = costs[:, two] = np.inf
        sizes[one] += sizes[two]
        groups[groups == two] = one
    return np.unique(groups, return_inverse=True)[1].astype(np.int64)


def _buckets(
    of: Numbers, grades: Numbers, weights: Floats, wins: Floats, showdowns: Floats, levels: Floats
) -> Buckets:
    cells = (52 * of[:, None] + HOLES).ravel()
    by_card = summed(cells, weights.repeat(2), 52 * BUCKETS).reshape(BUCKETS, 52)
    # A hole shares both of its cards with itself, and would be counted twice.
    sharing = by_card @ by_card.T - np.diag(summed(of, weights * weights, BUCKETS))
    totals = summed(of, weights, BUCKETS).clip(1)
    return Buckets(
        of=of,
        grades=_means(of, grades, weights).astype(np.int64),
        meetings=1 - sharing / np.outer(totals, totals),
        edges=wins / showdowns.clip(1),
        futures=levels / levels.sum(axis=1)[:, None].clip(1),
    )


def _means(groups: Numbers, values: Floats | Numbers, weights: Floats) -> Floats:
    totals = summed(groups, weights, BUCKETS)
    return summed(groups, weights * values, BUCKETS) / np.maximum(totals, 1)
