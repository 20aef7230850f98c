"""The game that this package registers."""

from math import sqrt
from typing import Final

from parlour import Game, ScoreProfile
from parlour.kernel import kernel_search
from parlour_tarot.bots.heuristic import heuristic
from parlour_tarot.cautious_random import cautious_random
from parlour_tarot.kernel.compiled import CompiledTarot
from parlour_tarot.rules.events import (
    CallImposed,
    ContractTaken,
    DealScored,
    Dealt,
    DealVoided,
    DogShown,
    TrickWon,
    conceal,
)
from parlour_tarot.rules.options import TarotOptions
from parlour_tarot.rules.scoring import LARGEST_UNIT
from parlour_tarot.rules.state import Series
from parlour_tarot.rules.variant import PLAYERS
from parlour_tarot.rules.view import TarotView
from parlour_tarot.rules.violations import RULES


def _worst_score(players: int, options: TarotOptions) -> int:
    return -LARGEST_UNIT * (players - 1) * (options.deals or players)


def _score_profile(players: int, options: TarotOptions) -> ScoreProfile:
    deals = options.deals or players
    return ScoreProfile(
        best=-_worst_score(players, options),
        swing=200 * (players - 1),  # a garde that is made or lost by a wide margin
        spread=80 * sqrt(deals),
        luck=0.68,
        unit="points a deal",
        units_per_point=1 / deals,
    )


TAROT: Final[Game[TarotOptions]] = Game(
    name="tarot",
    engine="tarot",
    players=PLAYERS,
    default_players=4,
    options=TarotOptions,
    events=(Dealt, DealVoided, ContractTaken, CallImposed, DogShown, TrickWon, DealScored),
    contracts=RULES,
    start=Series.start,
    observe=TarotView,
    conceal=conceal,
    bots={
        "random": cautious_random,
        "heuristic": heuristic,
        "search": kernel_search(CompiledTarot, budget=100_000),
    },
    worst_score=_worst_score,
    score_profile=_score_profile,
    is_chosen=lambda options: options.has_presets,
    secret_options=frozenset({"deal"}),
    encoding=CompiledTarot,
)
"""The `Game` of French Tarot."""
