"""The styles in which a rival may play. A bot that expected only one would lose to the others."""

from typing import Final

import numpy as np

from parlour import Amount
from parlour_poker.bots.heuristic import call_or_fold
from parlour_poker.bots.omaha.heuristic import by_equity, thresholds
from parlour_poker.bots.solver.strengths import Floats
from parlour_poker.rules.betting import Betting

SOUND, CALLER, RAISER = range(3)
"""One bets as `heuristic` does, one calls every bet, and one raises the pot whenever it may."""
PRIORS: Final = (0.5, 0.35, 0.15)
OUT_OF_CHARACTER: Final = 0.04
"""The chance of a move that does not fit the rival's style and cards."""
BLUR: Final = 0.15
"""The range of equity over which a player changes gradually from one move to the next."""


def move_of(style: int, equity: float, betting: Betting, *, has_board: bool) -> str:
    if style == SOUND:
        return by_equity(equity, betting, has_board=has_board)
    if style == RAISER and isinstance(offer := betting.legal()[-1], Amount):
        return offer.move(offer.most)
    return call_or_fold(betting.to_call)


def likelihoods(move: str, equities: Floats, betting: Betting, *, has_board: bool) -> Floats:
    """Return the chance of a check, a call or a raise, for each style and hole of the actor."""
    to_call, to_raise = thresholds(betting, has_board=has_board)
    is_raise, may_raise = move.startswith("raise"), isinstance(betting.legal()[-1], Amount)
    least = to_raise if is_raise else to_call or -1
    most = to_raise if may_raise and not is_raise else 2
    found = np.empty((len(PRIORS), len(equities)))
    found[SOUND] = 0.5 + np.minimum(equities - least, most - equities) / BLUR
    found[CALLER], found[RAISER] = not is_raise, is_raise or not may_raise
    return found.clip(OUT_OF_CHARACTER, 1)
