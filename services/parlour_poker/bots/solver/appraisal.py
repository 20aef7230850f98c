"""Estimates what each of a seat's moves is worth in chips."""

from math import inf

from parlour import Amount, Turn
from parlour.kernel import Estimate, ranked_estimates
from parlour_poker.bots.solver.duel import FOLDING
from parlour_poker.bots.solver.reading import TRUST_FACTORS, Reader, strategy_of_hero
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import hole_number
from parlour_poker.rules.cards import numbered
from parlour_poker.rules.view import HoldemView


class Position:
    """The seat's current decision."""

    def __init__(self, turn: Turn[HoldemView]) -> None:
        self._turn, self._story = turn, Story.of(turn.view)
        self._hole = hole_number(*numbered(turn.view.hand))

    def mixed(self, iterations: int) -> list[Estimate]:
        """List the moves. The first is drawn from the solved strategy, and errors are unknown."""
        actions, chances, values, of = strategy_of_hero(Reader(iterations), self._story)
        [drawn] = self._turn.rng.choices(actions, chances[:, of[self._hole]].tolist())
        worths = dict(zip(actions, values[:, of[self._hole]].tolist(), strict=True))
        return [
            Estimate(self._move(action), worths[action], 0 if action == drawn else inf)
            for action in sorted(actions, key=lambda action: action != drawn)
        ]

    def judged(self, iterations: int, include: str) -> list[Estimate]:
        """List the moves best first. Solving under several guesses gives each one an error."""
        [asked], worths = self._story.line((include,)), dict[str, list[float]]()
        for variant in range(1, len(TRUST_FACTORS)):
            reader = Reader(iterations, variant)
            actions, _, values, of = strategy_of_hero(reader, self._story, include)
            for action, value in zip(actions, values[:, of[self._hole]].tolist(), strict=True):
                move = include if action == asked else self._move(action)
                worths.setdefault(move, []).append(value)
        return ranked_estimates(worths)

    def _move(self, action: int) -> str:
        offer = self._turn.legal[-1]
        if isinstance(offer, Amount) and action > max(self._turn.view.bets):
            return offer.move(max(offer.least, action))
        return self._turn.moves[0 if action == FOLDING else -1]
