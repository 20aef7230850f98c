"""The 7,462 classes of five cards, from the royal flush down to 7-5-4-3-2."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Final, NamedTuple, TypeAlias

from parlour_poker.evaluator.cards import ACE

Ranks: TypeAlias = tuple[int, ...]

STRAIGHT_FLUSH, QUADS, FULL_HOUSE, FLUSH, STRAIGHT, TRIPS, TWO_PAIR, PAIR, NO_PAIR = range(1, 10)
DESCENDING: Final = range(ACE, -1, -1)
RUNS: Final = (*(tuple(range(top, top - 5, -1)) for top in range(ACE, 3, -1)), (3, 2, 1, 0, ACE))


class HandClass(NamedTuple):
    group: int
    five: Ranks
    """The rank of each card, the most significant first."""

    @property
    def is_suited(self) -> bool:
        return self.group in (STRAIGHT_FLUSH, FLUSH)

    @property
    def ranks(self) -> Ranks:
        """The ranks that decide between two hands of this group."""
        if self.group in (STRAIGHT_FLUSH, STRAIGHT):
            return self.five[:1]
        return tuple(dict.fromkeys(self.five))


@cache
def hand_classes() -> dict[int, HandClass]:
    """Map each value to its class of hands."""
    scattered = [five for five in combinations(DESCENDING, 5) if _is_scattered(five)]
    groups = {
        STRAIGHT_FLUSH: RUNS,
        QUADS: _sets(1, of=4),
        FULL_HOUSE: ((a, a, a, b, b) for a in DESCENDING for b in DESCENDING if a != b),
        FLUSH: scattered,
        STRAIGHT: RUNS,
        TRIPS: _sets(1, of=3),
        TWO_PAIR: _sets(2, of=2),
        PAIR: _sets(1, of=2),
        NO_PAIR: scattered,
    }
    ordered = (HandClass(group, five) for group, fives in groups.items() for five in fives)
    return dict(enumerate(ordered, start=1))


def _is_scattered(five: Ranks) -> bool:
    return five not in RUNS and five != (ACE, 3, 2, 1, 0)


def _sets(count: int, *, of: int) -> Iterator[Ranks]:
    """Yield each hand with `count` sets of `of` equal ranks, plus kickers, the best first."""
    for ranks in combinations(DESCENDING, count):
        sets = tuple(rank for rank in ranks for _ in range(of))
        others = [rank for rank in DESCENDING if rank not in ranks]
        for kickers in combinations(others, 5 - len(sets)):
            yield sets + kickers
