"""How some holes fare against one another, on boards that are completed at random."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour_poker import eval_omaha_many
from parlour_poker.rules.cards import BOARD

Cards: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float64]


def draw(count: int, size: int, known: Sequence[int], luck: np.random.Generator) -> Cards:
    """Rows of cards that are not known. Two rows may share cards."""
    deck = np.array([card for card in range(52) if card not in known], np.uint8)
    return deck[luck.random((count, len(deck))).argsort(axis=1, kind="stable")[:, :size]]


class Strengths:
    """Arrays are by runout and hole. No runout holds a card of the last hole."""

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
        """The share of the holes that do worse."""
        self.beaten[runout, hole] = (counts.cumsum()[runout] - place) / counts[runout]
        self._equities: dict[int, Floats] = {}

    def equities(self, rivals: int) -> Floats:
        """Of each hole, against so many random hands."""
        if rivals not in self._equities:
            total = np.prod([self.beaten] * rivals, axis=0).sum(axis=0)
            self._equities[rivals] = total / np.maximum(1, self.fits.sum(axis=0))
        return self._equities[rivals]


def _bits(cards: Cards) -> NDArray[np.int64]:
    return np.asarray((1 << cards.astype(np.int64)).sum(axis=1))
