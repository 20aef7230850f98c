"""The `search` house bot. kernel/src/strategy.c guides it."""

from functools import cache
from typing import Final

from parlour import Turn
from parlour.kernel._appraisal import Estimate, Searcher
from parlour.kernel._search import kernel_estimates
from parlour_dominoes.kernel.compiled import CompiledGuillotine
from parlour_dominoes.rules.cards import PLAYERS
from parlour_dominoes.rules.options import DominoesOptions, GuillotineOptions
from parlour_dominoes.rules.view import GuillotineView

BUDGET: Final = 300_000
"""Moves made in imagination for one decision."""


def appraise(turn: Turn[GuillotineView], budget: int, include: str | None) -> list[Estimate]:
    encoding = _encoding(turn.view.dominoes_only, turn.view.deals, turn.view.ace_run)
    return kernel_estimates(encoding, turn, budget, include)


@cache
def _encoding(dominoes_only: bool, deals: int, ace_run: bool) -> CompiledGuillotine:
    options = DominoesOptions(deals, ace_run) if dominoes_only else GuillotineOptions(ace_run)
    return CompiledGuillotine(PLAYERS, options)


search: Final = Searcher(appraise, BUDGET, kernels=("parlour.kernel", "parlour_dominoes.kernel"))
