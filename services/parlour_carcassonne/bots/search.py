"""The `search` house bot. kernel/src/strategy.c guides it."""

from functools import cache
from typing import Final

from parlour import Turn
from parlour.kernel._appraisal import Estimate, Searcher
from parlour.kernel._search import kernel_estimates
from parlour_carcassonne.kernel.compiled import CompiledCarcassonne
from parlour_carcassonne.rules.options import CarcassonneOptions
from parlour_carcassonne.rules.view import CarcassonneView

BUDGET: Final = 5000
"""Moves made in imagination for one decision."""


def appraise(turn: Turn[CarcassonneView], budget: int, include: str | None) -> list[Estimate]:
    encoding = _encoding(len(turn.view.scores))
    return kernel_estimates(encoding, turn, budget, include)


@cache
def _encoding(players: int) -> CompiledCarcassonne:
    """The other options come with the view."""
    return CompiledCarcassonne(players, CarcassonneOptions())


search: Final = Searcher(appraise, BUDGET, kernels=("parlour.kernel", "parlour_carcassonne.kernel"))
