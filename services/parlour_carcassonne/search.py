"""The `search` house bot. kernel/strategy.c guides it."""

from functools import cache
from typing import Final

from parlour import Turn
from parlour._appraisal import Estimate, Searcher
from parlour._kernel_search import kernel_estimates
from parlour_carcassonne.compiled import CompiledCarcassonne
from parlour_carcassonne.options import CarcassonneOptions
from parlour_carcassonne.view import CarcassonneView

BUDGET: Final = 5000
"""Moves made in imagination for one decision."""


def appraise(turn: Turn[CarcassonneView], budget: int, include: str | None) -> list[Estimate]:
    encoding = _encoding(len(turn.view.scores))
    return kernel_estimates(encoding, turn, budget, include)


@cache
def _encoding(players: int) -> CompiledCarcassonne:
    """The other options come with the view."""
    return CompiledCarcassonne(players, CarcassonneOptions())


search: Final = Searcher(appraise, BUDGET, kernels=("parlour", "parlour_carcassonne"))
