"""The house bot `search-1`, whose play must never change. `heuristic-1` is `heuristic`.

It plays the deal out after each move, in deals that fit its view. So does `search` with no kernel.
"""

from functools import partial
from random import Random
from typing import Final, cast

from parlour import State, Turn, best_move, play_out
from parlour._appraisal import Estimate, sampled_estimates, unjudged
from parlour_dominoes.bots import heuristic
from parlour_dominoes.dominoes import Dominoes
from parlour_dominoes.playout import domino, trick_card
from parlour_dominoes.state import Series
from parlour_dominoes.view import GuillotineView

BUDGET: Final = 1500
"""Cards played in imagination for one decision. A count, so that seeded games repeat."""
MOST_SAMPLES: Final = 40


def search(turn: Turn[GuillotineView], *, budget: int = BUDGET) -> str:
    view = turn.view
    favourite = heuristic(turn)
    if view.contract is None:  # what a contract is worth later in the series, no playout shows
        return favourite
    moves = sorted(turn.moves, key=lambda move: move != favourite)
    return best_move(view, moves, partial(_worth, turn.seat), turn.rng, _samples(turn, budget))


def appraise(turn: Turn[GuillotineView], budget: int, include: str | None) -> list[Estimate]:
    favourite = heuristic(turn)
    if turn.view.contract is None:
        return unjudged(favourite, include)
    moves, worth = sorted(turn.moves, key=lambda it: it != favourite), partial(_worth, turn.seat)
    return sampled_estimates(turn.view, moves, worth, turn.rng, _samples(turn, budget))


def _samples(turn: Turn[GuillotineView], budget: int) -> int:
    cards = len(turn.moves) * sum(turn.view.hand_sizes)
    return max(1, min(MOST_SAMPLES * budget // BUDGET, budget // cards))


def _worth(seat: int, state: State, rng: Random) -> float:
    play_out(state, rng, policy=_quick_move, until=_is_between_deals)
    return -state.scores()[seat]


def _is_between_deals(state: State) -> bool:
    return state.actor < 0


def _quick_move(state: State, rng: Random) -> str:
    deal = cast("Series", state).deal
    assert deal is not None
    return domino(deal) if isinstance(deal, Dominoes) else trick_card(deal, rng)
