"""The `search` house bot. kernel/src/strategy.c guides it."""

from functools import cache
from typing import Final

from parlour import Turn
from parlour.kernel._appraisal import Estimate, Searcher
from parlour.kernel._search import kernel_estimates
from parlour_tarot.kernel.compiled import CompiledTarot
from parlour_tarot.rules.options import TarotOptions
from parlour_tarot.rules.view import TarotView

BUDGET: Final = 100_000
"""Moves made in imagination for one decision."""


def appraise(turn: Turn[TarotView], budget: int, include: str | None) -> list[Estimate]:
    encoding = _encoding(turn.view.players)
    return kernel_estimates(encoding, turn, budget, include)


@cache
def _encoding(players: int) -> CompiledTarot:
    """The other options come with the view."""
    return CompiledTarot(players, TarotOptions())


search: Final = Searcher(appraise, BUDGET, kernels=("parlour.kernel", "parlour_tarot.kernel"))
