"""Estimates what each of a seat's moves is worth in chips."""

from math import inf
from typing import Final

from parlour import Amount, Turn
from parlour.kernel import Estimate, ranked_estimates
from parlour_poker.bots.solver.duel import FOLDING
from parlour_poker.bots.solver.reading import Reader
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import hole_number
from parlour_poker.rules.cards import numbered
from parlour_poker.rules.view import HoldemView

RARE: Final = 0.3
"""An action is ignored if its chance is less than this fraction of the likeliest action's."""
VARIANTS: Final = 6


class Position:
    """The seat's current decision, as a point in a round of betting between two players."""

    def __init__(self, turn: Turn[HoldemView]) -> None:
        self._turn = turn
        self._start, self._moves = Story.of(turn.view).split()
        self._line = self._start.line(self._moves)
        self._hole = hole_number(*numbered(turn.view.hand))

    def mixed(self, iterations: int) -> list[Estimate]:
        """List the moves. The first is drawn from the solved strategy, and errors are unknown."""
        choices = (
            Reader(iterations).solution(self._start, self._line).choices(self._line, self._hole)
        )
        least = RARE * max(chance for chance, _ in choices.values())
        weights = [chance if chance >= least else 0 for chance, _ in choices.values()]
        [drawn] = self._turn.rng.choices([*choices], weights)
        return [
            Estimate(self._move(action), choices[action][1], 0 if action == drawn else inf)
            for action in sorted(choices, key=lambda action: action != drawn)
        ]

    def judged(self, iterations: int, include: str) -> list[Estimate]:
        """List the moves best first. Solving under several guesses gives each one an error."""
        asked = self._start.line((*self._moves, include))
        values: dict[str, list[float]] = {}
        for variant in range(1, VARIANTS + 1):
            solution = Reader(iterations, variant).solution(self._start, asked)
            for action, (_, value) in solution.choices(self._line, self._hole).items():
                move = include if action == asked[-1] else self._move(action)
                values.setdefault(move, []).append(value)
        return ranked_estimates(values)

    def _move(self, action: int) -> str:
        offer = self._turn.legal[-1]
        if isinstance(offer, Amount) and action > max((self._start.duel.high, *self._line)):
            return offer.move(max(offer.least, action))
        return self._turn.moves[0 if action == FOLDING else -1]
