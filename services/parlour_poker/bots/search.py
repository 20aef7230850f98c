"""The `search` house bot. The package `solver` does its work."""

from typing import Final

from parlour import Turn
from parlour.kernel._appraisal import Estimate, Searcher
from parlour_poker.rules.view import HoldemView

BUDGET: Final = 360
"""One iteration of the solver costs three units of budget."""


def appraise(turn: Turn[HoldemView], budget: int, include: str | None) -> list[Estimate]:
    """Errors take several solutions, so they are found only when a move is asked about."""
    from parlour_poker.bots.solver.appraisal import Position  # NumPy is slow to import

    position, iterations = Position(turn), (budget + 2) // 3
    return position.judged(iterations, include) if include else position.mixed(iterations)


search: Final = Searcher(
    appraise, BUDGET, kernels=("parlour_poker.evaluator", "parlour_poker.bots.solver")
)
