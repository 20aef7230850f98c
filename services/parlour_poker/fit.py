"""Makes the table of the 169 kinds of hole: `python -m parlour_poker.fit`."""

from pathlib import Path
from random import Random
from typing import Final

import numpy as np
from numpy.typing import NDArray

from parlour_poker.bots.solver.buckets import PREFLOP_FILE, PREFLOP_SCALE, preflop_kinds
from parlour_poker.bots.solver.strengths import LEVELS, Strengths
from parlour_poker.rules.cards import BOARD

SEED: Final = 1
SHUFFLES: Final = 1500
"""The number of shuffles, each of which deals ten boards."""
KINDS: Final = 169


def fit() -> NDArray[np.int8]:
    """Return a row for each kind: its edge over every kind, then its chance of each level."""
    rng, kinds = Random(SEED), preflop_kinds()
    wins, meetings, levels = (np.zeros((KINDS, width)) for width in (KINDS, KINDS, LEVELS))
    for _ in range(SHUFFLES):
        deck = rng.sample(range(52), 52)
        boards = Strengths([deck[at : at + BOARD] for at in range(0, 50, BOARD)])
        found = boards.tally(kinds, KINDS, np.ones(len(kinds)), boards.places, 12 * LEVELS)
        for total, more in zip((wins, meetings, levels), found, strict=True):
            total += more
    table = np.hstack([wins / meetings, levels / levels.sum(axis=1)[:, None]])
    return np.asarray(np.rint(PREFLOP_SCALE * table), dtype=np.int8)


if __name__ == "__main__":
    np.save(Path(__file__).parent / "bots/solver" / PREFLOP_FILE, fit())
