"""The `search` house bot. kernel/strategy.c guides it."""

from functools import cache
from typing import Final

from parlour import Turn
from parlour._appraisal import Estimate, Searcher
from parlour._kernel_search import kernel_estimates
from parlour_dominoes.cards import PLAYERS
from parlour_dominoes.compiled import CompiledGuillotine
from parlour_dominoes.options import DominoesOptions, GuillotineOptions
from parlour_dominoes.view import GuillotineView

BUDGET: Final = 300_000
"""Moves made in imagination for one decision."""


def appraise(turn: Turn[GuillotineView], budget: int, include: str | None) -> list[Estimate]:
    encoding = _encoding(turn.view.dominoes_only, turn.view.deals, turn.view.ace_run)
    return kernel_estimates(encoding, turn, budget, include)


@cache
def _encoding(dominoes_only: bool, deals: int, ace_run: bool) -> CompiledGuillotine:
    options = DominoesOptions(deals, ace_run) if dominoes_only else GuillotineOptions(ace_run)
    return CompiledGuillotine(PLAYERS, options)


search: Final = Searcher(appraise, BUDGET, kernels=("parlour", "parlour_dominoes"))
