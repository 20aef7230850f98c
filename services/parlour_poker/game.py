"""No-limit Texas hold'em and pot-limit Omaha, as this package registers them."""

from dataclasses import replace
from math import sqrt
from typing import Final

from parlour import Game, ScoreProfile
from parlour_poker.bots.heuristic import heuristic
from parlour_poker.bots.omaha.heuristic import heuristic as omaha_heuristic
from parlour_poker.bots.search import holdem_search, omaha_search
from parlour_poker.kernel.compiled import CompiledHoldem, CompiledOmaha
from parlour_poker.rules import events
from parlour_poker.rules.options import HoldemOptions, OmahaOptions
from parlour_poker.rules.state import Table
from parlour_poker.rules.view import HoldemView
from parlour_poker.rules.violations import POT_LIMIT_RULES, RULES


def _score_profile(players: int, options: HoldemOptions) -> ScoreProfile:
    stacks, hands = sorted(options.stacks(players)), 1 if options.carry else options.hands
    # More players see a flop in Omaha, so there the spread grows with their number.
    spread, luck = (0.11 * players, 0.5) if options.variant.is_pot_limit else (0.35, 0.33)
    return ScoreProfile(
        best=hands * (sum(stacks) - stacks[0]),
        swing=None if hands == 1 else stacks[-1] * min(2, players - 1),
        spread=spread * stacks[-1] * sqrt(hands),
        luck=luck,
        unit=None if options.carry else "big blinds for 100 hands",  # carry may end a game early
        units_per_point=100 / (options.big_blind * options.hands),
    )


HOLDEM: Final[Game[HoldemOptions]] = Game(
    name="holdem",
    engine="holdem",
    players=range(2, 10),
    default_players=6,
    options=HoldemOptions,
    events=(
        events.Dealt,
        events.BoardDealt,
        events.BetReturned,
        events.Showed,
        events.Mucked,
        events.Ranked,
        events.PotWon,
        events.HandEnded,
    ),
    contracts=RULES,
    start=Table.start,
    observe=HoldemView.start,
    conceal=events.conceal,
    conceal_after_end=events.conceal_after_end,
    is_concealed=events.is_concealed,
    bots={"heuristic": heuristic, "search": holdem_search},
    substitute=None,
    encoding=CompiledHoldem,
    score_profile=_score_profile,
    worst_score=lambda players, options: (
        -max(options.stacks(players)) * (1 if options.carry else options.hands)
    ),
)
"""The `Game` of no-limit hold'em."""

OMAHA: Final[Game[HoldemOptions]] = replace(
    HOLDEM,
    name="omaha",
    options=OmahaOptions,
    contracts=POT_LIMIT_RULES,
    bots={"heuristic": omaha_heuristic, "search": omaha_search},
    encoding=CompiledOmaha,
)
"""The `Game` of pot-limit Omaha."""
