"""How sure a mean is. The unit is the deal, since games that share one are not independent."""

from dataclasses import dataclass
from math import inf, sqrt
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from parlour.messages.arena import Interval

ALPHA: Final = 0.05
LEAST_SCATTER_OF_WINS: Final = 2.0
"""A run of nothing but wins does not scatter, and yet proves little. With at least this sum of
squares, its interval is about 3/n wide, as the binomial's is."""

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Sample:
    """A value for each deal, or NaN where a deal does not count."""

    values: Floats
    least_scatter: float = 0.0

    @property
    def size(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))

    @property
    def mean(self) -> float:
        return float(np.nanmean(self.values))

    @property
    def residuals(self) -> Floats:
        """Scaled so that their squares add up to the variance of the mean."""
        return np.nan_to_num(self.values - self.mean) / sqrt(self.size * (self.size - 1))

    @property
    def least_variance(self) -> float:
        return self.least_scatter / (self.size * (self.size - 1))

    @property
    def interval(self) -> Interval | None:
        """Student's."""
        if self.size < 2:
            return None
        variance = max(float(self.residuals @ self.residuals), self.least_variance)
        radius = float(stdtrit(self.size - 1, 1 - ALPHA / 2)) * sqrt(variance)
        return self.mean - radius, self.mean + radius


def really_above(samples: list[Sample]) -> NDArray[np.bool_]:
    """At [i, j], whether the mean of i is above that of j, by a paired t-test.

    Holm's correction is made for every pair, since the results decide who are neighbours.
    """
    count = len(samples)
    above = np.zeros((count, count), dtype=np.bool_)
    sizes = np.array([sample.size for sample in samples])
    if count < 2 or sizes.min() < 2:
        return above
    means = np.array([sample.mean for sample in samples])
    least = np.array([sample.least_variance for sample in samples])
    residuals = np.array([sample.residuals for sample in samples])
    covariance = residuals @ residuals.T
    i, j = np.triu_indices(count, 1)
    variances = covariance[i, i] + covariance[j, j] - 2 * covariance[i, j]
    errors, gaps = np.sqrt(np.maximum(variances, least[i] + least[j])), means[i] - means[j]
    is_gap = ~np.isclose(means[i], means[j])
    t = np.divide(np.abs(gaps), errors, out=np.full(len(gaps), inf), where=errors > 0)
    chances = np.where(is_gap, 2 * stdtr(np.minimum(sizes[i], sizes[j]) - 1, -t), 1)
    order = np.argsort(chances)
    passed = chances[order] <= ALPHA / np.arange(len(order), 0, -1)
    real = order[np.logical_and.accumulate(passed)]
    above[i[real], j[real]], above[j[real], i[real]] = gaps[real] > 0, gaps[real] < 0
    return above


class Sequential:
    """A mean whose interval may be looked at after every value.

    It is Lai's confidence sequence, from the t-test's likelihood ratio mixed over a normal prior on
    the effect. For normal values, the chance that it ever misses the truth is at most `ALPHA`.
    """

    WARM_UP: Final = 20
    """Scores are not normal, so the first values alone are not trusted."""
    PRECISION: Final = 16
    """Of the prior, in values. The interval is at its best after about ten times as many."""

    def __init__(self, least_scatter: float = 0.0) -> None:
        self.size = 0
        self.mean = 0.0
        self._scatter = 0.0
        self._least_scatter = least_scatter

    def add(self, value: float) -> None:
        self.size += 1
        step = value - self.mean
        self.mean += step / self.size
        self._scatter += step * (value - self.mean)

    @property
    def interval(self) -> Interval | None:
        size, total = self.size, self.size + self.PRECISION
        if size < self.WARM_UP:
            return None
        share = (1 - (ALPHA**2 * self.PRECISION / total) ** (1 / size)) * total / size
        radius = sqrt(max(self._scatter, self._least_scatter) / size * share / (1 - share))
        return self.mean - radius, self.mean + radius
