"""Fits the weights of a kernel's strategy by self-play. Every run gives the same weights."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.kernel import _kernel
from parlour.kernel._compiled import Compiled
from parlour.kernel._search import WEIGHTS, packed

__all__ = ["Practice", "fitted", "save"]

WARM_UP: Final = 100
MOMENTUM: Final = 0.9
MEMORY: Final = 0.99
"""The fraction of each gradient's average square that is kept at each step."""
DAMPING: Final = 0.3
"""This fraction of the median gradient size is added to each, so rare cases do not fit noise."""


class Practice(NamedTuple):
    """The games that are played at one kind of table for each step of the fit."""

    table: Compiled[Any]
    games: int
    of_worth: bool = False
    """True to fit the strategy's `worth` of positions. False fits the merits of its `options`."""


def fitted(practice: Sequence[Practice], steps: int, rate: float) -> NDArray[np.float32]:
    """Return weights fitted by Adam's method. The learning rate rises, and then falls to zero."""
    starts, rng = [part.table.start() for part in practice], Random(1)
    weights, drift, squares = np.zeros((3, _kernel.weight_count(starts[0])), np.float32)
    remembered = 0.0
    for step in range(steps):
        gradient = np.zeros_like(weights)
        for start, (_, games, of_worth) in zip(starts, practice, strict=True):
            _kernel.practise(start, weights, rng.getrandbits(64), games, of_worth, gradient)
        drift += (1 - MOMENTUM) * (gradient - drift)
        squares += (1 - MEMORY) * (gradient * gradient - squares)
        remembered += (1 - MEMORY) * (1 - remembered)
        sizes = np.sqrt(squares / remembered)
        sizes += DAMPING * np.median(sizes[sizes > 0])
        weights += rate * min(1 - step / steps, (1 + step) / WARM_UP) * drift / sizes
    return weights


def save(weights: NDArray[np.float32], folder: Path) -> None:
    """Write `weights.bin` into the folder, which should be that of the kernel's package."""
    (folder / WEIGHTS).write_bytes(packed(weights.tolist()))
