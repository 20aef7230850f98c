"""Fits the weights of a kernel's strategy by self-play. Every run gives the same weights."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.kernel import _kernel
from parlour.kernel._compiled import Compiled
from parlour.kernel._search import WEIGHTS, aligned_floats, packed

__all__ = ["Practice", "fitted", "save"]

WARM_UP: Final = 100
MOMENTUM: Final = 0.9
MEMORY: Final = 0.999
"""The fraction of each gradient's average square that is kept at each step."""
DAMPING: Final = 0.3
"""This fraction of the median gradient size is added to each, so rare cases do not fit noise."""
SAMPLE_STRIDE: Final = 37
"""To save time, the median gradient size is taken from a sample with this step between weights."""
SPREAD: Final = 0.1
"""The weights begin at random within this of zero, so that the network's units differ."""
DECAY: Final = 0.01
"""How hard each weight is pulled back towards zero."""


class Practice(NamedTuple):
    """The games that are played at one kind of table for each step of the fit."""

    table: Compiled[Any]
    games: int
    of_worth: bool = False
    """True to fit the strategy's `worth` of positions. False fits the merits of its `options`."""


def fitted(practice: Sequence[Practice], steps: int, rate: float) -> NDArray[np.float32]:
    """Return weights fitted by Adam's method. The learning rate rises, and then falls to zero."""
    starts, rng = [part.table.start() for part in practice], Random(1)
    count = _kernel.weight_count(starts[0])
    weights, gradient = (np.asarray(aligned_floats(count)) for _ in range(2))
    weights[:] = [rng.uniform(-SPREAD, SPREAD) for _ in range(count)]
    drift, squares = np.zeros((2, count), np.float32)
    remembered = 0.0
    for step in range(steps):
        gradient[:] = 0
        for start, (_, games, of_worth) in zip(starts, practice, strict=True):
            _kernel.practise(start, weights, rng.getrandbits(64), games, of_worth, gradient)
        drift += (1 - MOMENTUM) * (gradient - drift)
        squares += (1 - MEMORY) * (gradient * gradient - squares)
        remembered += (1 - MEMORY) * (1 - remembered)
        sizes = np.sqrt(squares / remembered)
        sample = sizes[::SAMPLE_STRIDE]
        sizes += DAMPING * np.median(sample[sample > 0])
        step_size = rate * min(1 - step / steps, (1 + step) / WARM_UP)
        weights += step_size * (drift / sizes - DECAY * weights)
    # A weight that no game used is still noise, which would only fill the file.
    weights[squares == 0] = 0
    return weights


def save(weights: NDArray[np.float32], folder: Path) -> None:
    """Write `weights.bin` into the folder, which should be that of the kernel's package."""
    (folder / WEIGHTS).write_bytes(packed(weights.tolist()))
