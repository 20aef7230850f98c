"""A seat's moves, with their values in chips."""

from math import inf, sqrt
from statistics import fmean, stdev
from typing import Final

from parlour import Amount, Turn
from parlour.kernel._appraisal import Estimate
from parlour_poker.bots.solver.duel import FOLDING
from parlour_poker.bots.solver.reading import Reader
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import hole_number
from parlour_poker.rules.cards import NUMBERS
from parlour_poker.rules.view import HoldemView

RARE: Final = 0.3
"""An action with less than this part of the likeliest one's chance is taken for noise."""
VARIANTS: Final = 6


class Position:
    """Where the seat stands in its duel."""

    def __init__(self, turn: Turn[HoldemView]) -> None:
        self._turn = turn
        self._start, self._moves = Story.of(turn.view).split()
        self._line = self._start.line(self._moves)
        self._hole = hole_number(*(NUMBERS[card] for card in turn.view.hand))

    def mixed(self, iterations: int) -> list[Estimate]:
        """The first is drawn from the strategy. One solution gives no errors."""
        choices = (
            Reader(iterations).solution(self._start, self._line).choices(self._line, self._hole)
        )
        least = RARE * max(chance for chance, _ in choices.values())
        weights = [chance * (chance >= least) for chance, _ in choices.values()]
        [drawn] = self._turn.rng.choices([*choices], weights)
        return [
            Estimate(self._move(action), choices[action][1], 0 if action == drawn else inf)
            for action in sorted(choices, key=lambda action: action != drawn)
        ]

    def judged(self, iterations: int, include: str) -> list[Estimate]:
        """The best first, by several solutions that differ in what is uncertain."""
        asked = self._start.line((*self._moves, include))
        values: dict[str, list[float]] = {}
        for variant in range(1, VARIANTS + 1):
            solution = Reader(iterations, variant).solution(self._start, asked)
            for action, (_, value) in solution.choices(self._line, self._hole).items():
                move = include if action == asked[-1] else self._move(action)
                values.setdefault(move, []).append(value)
        order = sorted(values, key=lambda move: -fmean(values[move]))
        return [
            Estimate(move, fmean(values[move]), _error(values[move], values[order[0]]))
            for move in order
        ]

    def _move(self, action: int) -> str:
        offer = self._turn.legal[-1]
        if isinstance(offer, Amount) and action > max((self._start.duel.high, *self._line)):
            return offer.move(max(offer.least, action))
        return self._turn.moves[0 if action == FOLDING else -1]


def _error(values: list[float], best: list[float]) -> float:
    gaps = [one - other for one, other in zip(values, best, strict=True)]
    return stdev(gaps) / sqrt(len(gaps))
