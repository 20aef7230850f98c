"""The two games that this package registers."""

from dataclasses import replace
from math import sqrt
from typing import Annotated, Any, Final

import msgspec

from parlour import Game, Options, ScoreProfile
from parlour_dominoes.bots import heuristic
from parlour_dominoes.cards import PLAYERS
from parlour_dominoes.events import DealScored, Dealt, TrickWon, WentOut, conceal
from parlour_dominoes.scoring import CONTRACTS, GOING_OUT, worst_deal
from parlour_dominoes.search import search
from parlour_dominoes.state import Series
from parlour_dominoes.view import GuillotineView
from parlour_dominoes.violations import RULES

SERIES: Final = PLAYERS * len(CONTRACTS)
BEST_DEALS: Final = -50 - 10 - 10 + GOING_OUT[0]
"""The best scores of Parliament, Spades, Queens and Dominoes. The other contracts give nothing."""


class DominoesOptions(Options, frozen=True):
    deals: Annotated[int, msgspec.Meta(ge=1, le=1000)] = PLAYERS


GUILLOTINE: Final[Game[Any]] = Game(
    name="guillotine",
    engine="dominoes",
    players=range(PLAYERS, PLAYERS + 1),
    default_players=PLAYERS,
    options=Options,
    events=(Dealt, TrickWon, WentOut, DealScored),
    contracts=RULES,
    start=lambda _players, _options: Series(SERIES, dominoes_only=False),
    observe=lambda _players, _options, seat: GuillotineView(
        seat=seat, deals=SERIES, dominoes_only=False
    ),
    conceal=conceal,
    bots={"heuristic": heuristic, "search": search},
    worst_score=lambda _players, _options: PLAYERS * sum(map(worst_deal, CONTRACTS)),
    score_profile=lambda _players, _options: ScoreProfile(
        best=PLAYERS * BEST_DEALS, spread=67, luck=0.5
    ),
    lowest_wins=True,
)
"""The `Game` of Guillotine."""

DOMINOES: Final[Game[DominoesOptions]] = replace(
    GUILLOTINE,
    name="dominoes",
    options=DominoesOptions,
    start=lambda _players, options: Series(options.deals, dominoes_only=True),
    observe=lambda _players, options, seat: GuillotineView(
        seat=seat, deals=options.deals, dominoes_only=True
    ),
    worst_score=lambda _players, options: options.deals * worst_deal("dominoes"),
    score_profile=lambda _players, options: ScoreProfile(
        best=options.deals * GOING_OUT[0], spread=12 * sqrt(options.deals), luck=0.57
    ),
)
"""The `Game` of Dominoes alone."""
