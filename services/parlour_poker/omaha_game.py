"""Pot-limit Omaha, as this package registers it."""

from dataclasses import replace
from math import sqrt
from typing import Final

from parlour import Game, ScoreProfile
from parlour_poker.bots.omaha.heuristic import heuristic
from parlour_poker.bots.omaha.search import search
from parlour_poker.game import HOLDEM
from parlour_poker.kernel.compiled import CompiledOmaha
from parlour_poker.rules.options import HoldemOptions, OmahaOptions
from parlour_poker.rules.violations import POT_LIMIT_RULES


def _score_profile(players: int, options: HoldemOptions) -> ScoreProfile:
    """More players see a flop than in hold'em, so the spread grows with their number."""
    assert HOLDEM.score_profile is not None
    hands = 1 if options.carry else options.hands
    spread = 0.11 * players * max(options.stacks(players)) * sqrt(hands)
    return replace(HOLDEM.score_profile(players, options), spread=spread, luck=0.5)


OMAHA: Final[Game[HoldemOptions]] = replace(
    HOLDEM,
    name="omaha",
    options=OmahaOptions,
    contracts=POT_LIMIT_RULES,
    bots={"heuristic": heuristic, "search": search},
    encoding=CompiledOmaha,
    score_profile=_score_profile,
)
"""The `Game` of pot-limit Omaha."""
