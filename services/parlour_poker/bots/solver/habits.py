"""How an ordinary player bets: it raises its best holes and a few others, and folds its worst."""

from functools import lru_cache
from math import sqrt
from typing import Final

import numpy as np

from parlour_poker.bots.solver.strengths import GRADES, Floats

BETS: Final = 0.35
"""The top fraction of holes with which it makes a round's first raise."""
RERAISES: Final = 0.28
"""Each raise in a round multiplies by this the fraction of holes that would raise again."""
BLUFFS: Final = (0.3, 0.05)
"""How often it raises with other holes: first as the opening raise, then as a re-raise."""
SLOW_PLAYS: Final = 0.15
"""How often it does not raise with a hole that is good enough."""
HUGE: Final = 1.6
"""It raises by more than this many pots with half as many holes, and bluffs as in a re-raise."""
CAUTION_BEFORE_FLOP: Final = 0.6
ALWAYS_CALLS: Final = 0.03
"""The top fraction of holes that call any bet."""
NEVER_FOLDS: Final = 0.03
"""The chance that it calls with a hole that is too weak."""


def habits(odds: float, rise: float, raises: int, rivals: int, *, is_preflop: bool) -> Floats:
    """Return the chance of a fold, of a check or a call, and of a raise, for each grade.

    `odds` is the cost of a call as a fraction of the pot, and `rise` is the size of the raise in
    pots, or 0 if there is none. `raises` counts the raises so far in this round.
    """
    odds = min(round(40 * odds) / 40, 0.99)
    return _habits(odds, rise > 0, rise > HUGE, raises, rivals, is_preflop)


@lru_cache(maxsize=256)
def _habits(
    odds: float, may_raise: bool, is_huge: bool, raises: int, rivals: int, is_preflop: bool
) -> Floats:
    crowd = sqrt(rivals)
    good = _among_best(BETS * RERAISES**raises / crowd / (2 if is_huge else 1))
    raising = (1 - SLOW_PLAYS) * good + BLUFFS[raises > 0 or is_huge] / rivals * (1 - good)
    raising = raising if may_raise else np.zeros(GRADES)
    caution = crowd * CAUTION_BEFORE_FLOP if is_preflop else sqrt(crowd)
    # People fold to small bets more than the odds allow.
    calls = max(ALWAYS_CALLS, (1 - odds**0.7) ** caution)
    folding = (1 - raising) * (1 - _among_best(calls)) * (1 - NEVER_FOLDS if odds else 0)
    return np.array([folding, 1 - raising - folding, raising])


def _among_best(part: float) -> Floats:
    """Give 1 to grades well within the top `part` of holes, 0 well outside, and a slope between."""
    above = (np.arange(GRADES, 0, -1) - 0.5) / GRADES
    slope: Floats = 0.5 + (part - above) / (0.01 + min(part, 1 - part))
    return slope.clip(0, 1)
