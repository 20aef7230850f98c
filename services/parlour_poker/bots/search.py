"""The `search` house bots. `solver` does the work for hold'em, and `omaha.playouts` for Omaha.

Both need NumPy, which is slow to import, so they are imported at the first move.
"""

from typing import Final

from parlour import Amount, Turn
from parlour.kernel import Estimate, Searcher, ranked_estimates
from parlour_poker.bots.heuristic import raise_by
from parlour_poker.rules.view import HoldemView, hand_in_play

OMAHA_BETS: Final = (0.5, 1)
"""The raises that are tried, as fractions of the pot."""


def _appraise_holdem(turn: Turn[HoldemView], budget: int, include: str | None) -> list[Estimate]:
    """One iteration of the solver costs four units of budget."""
    from parlour_poker.bots.solver.appraisal import Position

    position, iterations = Position(turn), (budget + 3) // 4
    # Finding the errors takes several solutions, so it is done only when a move is asked about.
    return position.judged(iterations, include) if include else position.mixed(iterations)


def _appraise_omaha(turn: Turn[HoldemView], budget: int, include: str | None) -> list[Estimate]:
    """The budget is a number of playouts, which the moves share."""
    from parlour_poker.bots.omaha.playouts import Playouts

    view, offer, moves = turn.view, turn.legal[-1], list(turn.moves)
    if isinstance(offer, Amount):
        pot = view.pot + view.to_call
        moves += dict.fromkeys(raise_by(int(part * pot), view, offer) for part in OMAHA_BETS)
    playouts = Playouts(hand_in_play(view), view.history, budget, turn.rng)
    deals = playouts.deal(max(1, budget // len(moves)))
    if include is not None and include not in moves:
        moves.append(include)
    worths = {move: [playouts.worth(deal, move) for deal in deals] for move in moves}
    return ranked_estimates(worths)


holdem_search: Final = Searcher(
    _appraise_holdem, budget=360, kernels=("parlour_poker.evaluator", "parlour_poker.bots.solver")
)
omaha_search: Final = Searcher(_appraise_omaha, budget=600, kernels=("parlour_poker.evaluator",))
