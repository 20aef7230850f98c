"""The two games that this package registers."""

from dataclasses import replace
from math import sqrt
from typing import Any, Final

from parlour import Game, ScoreProfile
from parlour.kernel import kernel_search
from parlour_dominoes.bots.heuristic import heuristic
from parlour_dominoes.kernel.compiled import CompiledGuillotine
from parlour_dominoes.rules.cards import PLAYERS
from parlour_dominoes.rules.events import DealScored, Dealt, TrickWon, WentOut, conceal
from parlour_dominoes.rules.options import DominoesOptions, GuillotineOptions
from parlour_dominoes.rules.scoring import CONTRACTS, GOING_OUT, worst_deal
from parlour_dominoes.rules.state import Series
from parlour_dominoes.rules.view import GuillotineView
from parlour_dominoes.rules.violations import RULES

BEST_DEALS: Final = -50 - 10 - 10 + GOING_OUT[0]
"""The best scores of Parliament, Spades, Queens and Dominoes. The other contracts give nothing."""


def _start(players: int, options: GuillotineOptions | DominoesOptions) -> Series:
    return Series(options.deals, isinstance(options, DominoesOptions), options.ace_run)


def _observe(
    players: int, options: GuillotineOptions | DominoesOptions, seat: int | None
) -> GuillotineView:
    dominoes_only = isinstance(options, DominoesOptions)
    return GuillotineView(
        seat=seat, deals=options.deals, dominoes_only=dominoes_only, ace_run=options.ace_run
    )


GUILLOTINE: Final[Game[Any]] = Game(
    name="guillotine",
    engine="dominoes",
    players=range(PLAYERS, PLAYERS + 1),
    default_players=PLAYERS,
    options=GuillotineOptions,
    events=(Dealt, TrickWon, WentOut, DealScored),
    contracts=RULES,
    start=_start,
    observe=_observe,
    conceal=conceal,
    bots={"heuristic": heuristic, "search": kernel_search(CompiledGuillotine, budget=300_000)},
    worst_score=lambda _players, _options: PLAYERS * sum(map(worst_deal, CONTRACTS)),
    score_profile=lambda _players, _options: ScoreProfile(
        best=PLAYERS * BEST_DEALS, spread=67, luck=0.5
    ),
    lowest_wins=True,
    encoding=CompiledGuillotine,
)
"""The `Game` of Guillotine."""

DOMINOES: Final[Game[DominoesOptions]] = replace(
    GUILLOTINE,
    name="dominoes",
    options=DominoesOptions,
    worst_score=lambda _players, options: options.deals * worst_deal("dominoes"),
    score_profile=lambda _players, options: ScoreProfile(
        best=options.deals * GOING_OUT[0], spread=12 * sqrt(options.deals), luck=0.57
    ),
)
"""The `Game` of Dominoes alone."""
