"""Compares a sample of hole cards on boards that are completed at random, called runouts."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour_poker import eval_omaha_many
from parlour_poker.bots.solver.strengths import Floats
from parlour_poker.rules.cards import BOARD

Cards: TypeAlias = NDArray[np.uint8]


def draw(count: int, size: int, known: Sequence[int], luck: np.random.Generator) -> Cards:
    """Draw `count` rows of `size` cards that are not in `known`. Two rows may share cards."""
    deck = np.array([card for card in range(52) if card not in known], np.uint8)
    return deck[luck.random((count, len(deck))).argsort(axis=1, kind="stable")[:, :size]]


class Strengths:
    """Each array has a row for each runout and a column for each hole. The last hole is our own."""

    def __init__(
        self, holes: Cards, board: Sequence[int], runouts: int, luck: np.random.Generator
    ) -> None:
        runouts = runouts if len(board) < BOARD else 1
        more = draw(runouts, BOARD - len(board), [*board, *holes[-1].tolist()], luck)
        boards = np.hstack([np.tile(np.array(board, np.uint8), (runouts, 1)), more])
        self.fits = _bits(boards)[:, None] & _bits(holes) == 0
        runout, hole = np.nonzero(self.fits)
        found = np.asarray(eval_omaha_many(holes[hole], boards[runout]))
        self.values = np.zeros(self.fits.shape, np.int64)
        self.values[runout, hole] = found
        # One sort serves all the runouts, since each has its own span of keys.
        keys, counts = runout << 16 | found, self.fits.sum(axis=1)
        order = np.sort(keys)
        place = (order.searchsorted(keys, "left") + order.searchsorted(keys, "right")) / 2
        self.beaten = np.zeros(self.fits.shape)
        """The fraction of the holes that this hole beats."""
        self.beaten[runout, hole] = (counts.cumsum()[runout] - place) / counts[runout]
        self._equities: dict[int, Floats] = {}

    def equities(self, rivals: int) -> Floats:
        """Return each hole's equity against `rivals` random hands."""
        if rivals not in self._equities:
            total = np.prod([self.beaten] * rivals, axis=0).sum(axis=0)
            self._equities[rivals] = total / np.maximum(1, self.fits.sum(axis=0))
        return self._equities[rivals]


def _bits(cards: Cards) -> NDArray[np.int64]:
    return np.asarray((1 << cards.astype(np.int64)).sum(axis=1))
