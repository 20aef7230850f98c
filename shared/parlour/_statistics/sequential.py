"""An interval for a lead that may be looked at after every deal.

It is a betting confidence sequence, after Waudby-Smith and Ramdas. To test that the true lead is m,
imagine staking a share of one's capital on each deal's lead being above m, and a second capital on
its being below. If m is true the bets are fair, so by Ville's inequality the chance that either
capital ever grows by 2 / `ALPHA` is at most `ALPHA`, whatever the shape of the scores.
"""

from collections.abc import Iterable
from math import log
from typing import Final

import numpy as np

from parlour._statistics.bounds import ALPHA, Bounds
from parlour._statistics.intervals import Floats
from parlour.messages.arena import Interval

LEAST_DEALS: Final = 20
"""No interval is given before this many deals."""
UNSTAKED_DEALS: Final = 10
"""Where the bounds are too wide to use, the first deals only show how large leads are."""
HEADROOM: Final = 1.5
"""A lead is then assumed to be at most this many times the largest so far, or the game's swing."""

_SHARES: Final = 0.95 / 2.0 ** np.arange(14)
"""The capital is split among these stakes, since the best one depends on the true lead."""
_WEIGHTS: Final = 1 / np.arange(2, len(_SHARES) + 2) ** 2
_LOG_WEIGHTS: Final = np.log(_WEIGHTS / _WEIGHTS.sum())
_THRESHOLD: Final = log(2 / ALPHA)
_LEAST_LEFT: Final = 0.01
"""The least share of a stake's capital that is left after a lead larger than was assumed."""


class Sequential:
    """`bounds` are a lead's, so they are symmetric. `rules_out` can test the `watched` means."""

    def __init__(self, bounds: Bounds, watched: Iterable[float] = (0.0,)) -> None:
        self.leads: list[float] = []
        self._reaches: list[float] = []
        self._bounds = bounds
        self._largest = 0.0
        self._capitals = {(mean, side): _LOG_WEIGHTS.copy() for mean in watched for side in (-1, 1)}

    def add(self, lead: float) -> None:
        reach = self._next_reach()
        self.leads.append(lead)
        self._reaches.append(reach)
        self._largest = max(self._largest, abs(lead))
        for (mean, side), capital in self._capitals.items():
            capital += _growth(np.array([side * lead]), np.array([reach]), side * mean)

    def rules_out(self, mean: float, side: int) -> bool:
        """Whether the true lead is shown to be above `mean`, or with a `side` of -1 below it."""
        capital = np.logaddexp.reduce(self._capitals[mean, side])
        return len(self.leads) >= LEAST_DEALS and bool(capital > _THRESHOLD)

    def interval(self) -> Interval | None:
        if len(self.leads) < LEAST_DEALS:
            return None
        return self._lowest(1), -self._lowest(-1) + 0.0

    def _lowest(self, side: int) -> float:
        leads, reaches = side * np.array(self.leads), np.array(self._reaches)
        most = self._bounds.high

        def excess(mean: float) -> float:
            capital = np.logaddexp.reduce(_LOG_WEIGHTS + _growth(leads, reaches, mean))
            return float(capital - _THRESHOLD)

        if excess(-most) <= 0:
            return -most
        from scipy.optimize import brentq  # it is slow to load, and seldom needed

        return min(float(leads.mean()), brentq(excess, -most, most) if excess(most) < 0 else most)

    def _next_reach(self) -> float:
        """The largest loss that the next stake allows for. It depends on earlier deals alone."""
        high, swing = self._bounds.high, self._bounds.swing
        if swing is None:
            return high
        if len(self.leads) < UNSTAKED_DEALS:
            return np.inf
        return min(high, max(swing, HEADROOM * self._largest))


def _growth(leads: Floats, reaches: Floats, mean: float) -> Floats:
    """For each stake, the logarithm of the factor by which betting on leads above `mean` pays."""
    odds = (leads - mean) / (reaches + max(mean, 0))
    return np.log(np.maximum(1 + np.outer(_SHARES, odds), _LEAST_LEFT)).sum(axis=1)  # type: ignore[no-any-return]
