"""Fitting the weights of a kernel's strategy to its own play. It is seeded, and repeats."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.kernel import _kernel
from parlour.kernel._compiled import Compiled
from parlour.kernel._search import WEIGHTS, packed

WARM_UP: Final = 100
MOMENTUM: Final = 0.9
MEMORY: Final = 0.99
"""Of the size of each weight's gradient."""
DAMPING: Final = 0.3
"""A share of the typical size that is added to each. It keeps rare cases from fitting noise."""


class Practice(NamedTuple):
    """What is played for each step of the fit."""

    table: Compiled[Any]
    games: int
    of_worth: bool = False
    """It fits what a position is worth, and otherwise the merits of the options."""


def fitted(practice: Sequence[Practice], steps: int, rate: float) -> NDArray[np.float32]:
    """By Adam's method, at a rate that rises and then falls to zero."""
    starts, rng = [it.table.start() for it in practice], Random(1)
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
    (folder / WEIGHTS).write_bytes(packed(weights.tolist()))
