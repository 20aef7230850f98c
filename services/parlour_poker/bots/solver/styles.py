"""The styles that a rival may have, and how likely each style is to make each move.

A range has a row for each style and a column for each hole, since a move is evidence of both.
"""

from functools import lru_cache
from math import sqrt
from random import Random
from typing import Final, NamedTuple

import numpy as np

from parlour_poker.bots.solver.strengths import GRADES, Floats


class Style(NamedTuple):
    share: float
    """The fraction of all rivals who have this style."""
    bets: float
    """The top fraction of holes with which it makes a round's first raise."""
    bluffs: tuple[float, float]
    """How often it raises with other holes: first as the opening raise, then as a re-raise."""
    caution: float
    """How readily it folds to a bet. At 0 it always calls."""
    overbets: float = 0.1
    """How likely it is to make a huge raise, compared with an ordinary one."""


STYLES: Final = (
    Style(0.22, bets=0.40, bluffs=(0.10, 0.04), caution=0.8),  # sound
    Style(0.25, bets=0.22, bluffs=(0.02, 0.00), caution=1.3),  # tight
    Style(0.22, bets=0.38, bluffs=(0.03, 0.00), caution=0.8),  # loose, but honest
    Style(0.18, bets=0.30, bluffs=(0.75, 0.02), caution=1.2),  # pushes, and gives way
    Style(0.07, bets=0.10, bluffs=(0.01, 0.00), caution=0.1),  # calls everything
    Style(0.06, bets=0.60, bluffs=(0.70, 0.55), caution=0.3, overbets=0.5),  # wild
)
"""Against one rival, the sound style has no habits: the solver has it play as well as it can."""

HUGE: Final = 1.6
"""A raise of more than this many pots counts as huge."""
RERAISES: Final = 0.28
"""Each raise in a round multiplies by this the fraction of holes that would raise again."""
CAUTION_BEFORE_FLOP: Final = 0.6
ALWAYS_CALLS: Final = 0.03
"""The top fraction of holes that call any bet."""
OUT_OF_CHARACTER: Final = 0.005
DOUBT: Final = 4
"""The styles' shares are as uncertain as if they were counted among this many players."""


class Choice(NamedTuple):
    """Everything that a player with habits considers, apart from its cards."""

    odds: float
    """The cost of a call as a fraction of the pot."""
    raises: int
    """The number of raises so far in this round."""
    rivals: int
    is_preflop: bool
    are_huge: tuple[bool, ...]
    """Whether each raise on offer is huge."""


def shares(variant: int) -> Floats:
    """Return each style's share. Variant 0 gives the usual ones, and others vary them at random."""
    rng = Random(variant)
    drawn = [rng.gammavariate(DOUBT * style.share, 1) if variant else 0 for style in STYLES]
    mixed = [style.share + more for style, more in zip(STYLES, drawn, strict=True)]
    return np.array([share / sum(mixed) for share in mixed])


def habits(choice: Choice) -> Floats:
    """Return the chance of a fold, a check or call, and each raise, for each style and grade."""
    return _of_all(choice._replace(odds=min(round(40 * choice.odds) / 40, 0.99)))


@lru_cache(maxsize=256)
def _of_all(choice: Choice) -> Floats:
    return np.stack([_of_one(style, choice) for style in STYLES], axis=1)


def _of_one(style: Style, choice: Choice) -> Floats:
    crowd = sqrt(choice.rivals)
    bets = style.bets * RERAISES**choice.raises / crowd
    weights = [style.overbets if is_huge else 1 for is_huge in choice.are_huge]
    raising = []
    for is_huge, weight in zip(choice.are_huge, weights, strict=True):
        value = _among_best(bets / 2 if is_huge else bets)
        chance = 0.85 * value + style.bluffs[choice.raises > 0 or is_huge] / crowd * (1 - value)
        raising.append(chance * weight / max(1, sum(weights)))
    passive = 1 - sum(raising, np.zeros(GRADES))
    caution = style.caution * sqrt(crowd) * (CAUTION_BEFORE_FLOP if choice.is_preflop else 1)
    # People fold to small bets more than the odds allow.
    calls = max(ALWAYS_CALLS, (1 - choice.odds**0.7) ** caution)
    folding = passive * (1 - _among_best(calls)) * (choice.odds > 0)
    chances = np.array([folding, passive - folding, *raising])
    chances[1:] += OUT_OF_CHARACTER * np.array([1, *weights])[:, None]
    return chances / chances.sum(axis=0)  # type: ignore[no-any-return]


def _among_best(part: float) -> Floats:
    """Give 1 to grades well within the top `part` of holes, 0 well outside, and a slope between."""
    above = (np.arange(GRADES, 0, -1) - 0.5) / GRADES
    slope: Floats = 0.5 + (part - above) / (0.01 + min(part, 1 - part))
    return slope.clip(0, 1)
