"""How sure a mean is, from a fixed sample. The unit is the deal, since its games share their luck.

Student's interval fails on skewed scores: a sample that lacks the rare large loss has a small
variance. So each end is also found by Gaffke's method, which adds one imagined deal at the bound of
the scores, and the wider of the two is taken.
"""

from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammainc, gammaincinv, stdtr, stdtrit

from parlour._statistics.bounds import ALPHA, Bounds

Floats: TypeAlias = NDArray[np.float64]

GUARDED_DEALS: Final = 30
"""A smaller sample may by luck miss a bot's crashes, so its interval allows for one forfeit."""
_SMALL_SAMPLE_SWINGS: Final = 10
_TINY: Final = 1e-12


class Samples:
    """A sample in each row, with a value for each deal, or NaN where the deal does not count."""

    def __init__(self, values: Floats, bounds: Bounds) -> None:
        is_counted = ~np.isnan(values)
        self.sizes = is_counted.sum(axis=1)
        self._count = np.maximum(self.sizes, 1)
        self.means: Floats = np.nansum(values, axis=1) / self._count
        centred = np.where(is_counted, values - self.means[:, None], 0)
        self._squares = (centred * centred).sum(axis=1)
        self._cubes = (centred * centred * centred).sum(axis=1)
        self._freedom = np.maximum(self.sizes - 1, 1)
        self._errors = np.sqrt(self._squares / self._freedom / self._count)
        self._bounds = bounds
        # How far below and above the mean the imagined deal lies.
        self._below, self._above = self.means - bounds.low, bounds.high - self.means
        if bounds.swing is not None:
            swing = bounds.swing * np.where(self.sizes < GUARDED_DEALS, _SMALL_SAMPLE_SWINGS, 1)
            lowest, highest = centred.min(axis=1, initial=0), centred.max(axis=1, initial=0)
            self._below = np.minimum(self._below, np.maximum(swing, -lowest))
            self._above = np.minimum(self._above, np.maximum(swing, highest))

    def intervals(self) -> Floats:
        """Return the low and the high end for each row. They need at least two deals."""
        radius = stdtrit(self._freedom, 1 - ALPHA / 2) * self._errors
        ends = []
        for side in (-1, 1):
            centre, spread, skew = self._gaffke(side)
            shape = 4 / skew**2
            gamma = gammaincinv(shape, np.where(skew > 0, 1 - ALPHA / 2, ALPHA / 2))
            reach = centre + spread * np.sign(skew) * (gamma - shape) / np.sqrt(shape)
            ends.append(self.means + side * np.maximum(radius, reach))
        return np.stack(ends, axis=1).clip(self._bounds.low, self._bounds.high)

    def chances(self) -> Floats:
        """Return each row's p-value for a true mean of zero, by the same two methods."""
        distance = np.abs(self.means)
        centre, spread, skew = np.where(self.means > 0, self._gaffke(-1), self._gaffke(1))
        shape = 4 / skew**2
        gamma = shape + np.sign(skew) * np.sqrt(shape) * (distance - centre) / spread
        below = gammainc(shape, np.maximum(0, gamma))
        student = stdtr(self._freedom, -distance / np.maximum(self._errors, _TINY))
        one_sided = np.maximum(student, np.where(skew > 0, 1 - below, below))
        return np.where((self.sizes < 2) | (distance < 1e-9), 1, np.minimum(1, 2 * one_sided))

    def _gaffke(self, side: int) -> tuple[Floats, Floats, Floats]:
        """Return the mean, deviation and skewness of the sample's mean under random weights.

        They are measured towards `side`. The callers fit a gamma distribution to them.
        """
        extra, count = self._above if side > 0 else self._below, self._count + 1
        centre = extra / count
        second = (self._squares + extra**2) / count - centre**2
        third = (side * self._cubes + extra**3) / count - 3 * centre * second - centre**3
        spread = np.sqrt(np.maximum(second / (count + 1), _TINY))
        skew = 2 * third / ((count + 1) * (count + 2)) / spread**3
        return centre, spread, np.where(np.abs(skew) < 1e-3, 1e-3, skew)


def holm(chances: Floats) -> NDArray[np.bool_]:
    """Return which p-values are significant. The chance that any is false is at most `ALPHA`."""
    order = np.argsort(chances)
    stands = np.zeros(len(chances), dtype=np.bool_)
    thresholds = ALPHA / np.arange(len(order), 0, -1)
    stands[order] = np.logical_and.accumulate(chances[order] <= thresholds)
    return stands
