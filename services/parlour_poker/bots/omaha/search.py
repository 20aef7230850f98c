"""Omaha's `search` house bot: read the others' cards from their bets, and play each move out."""

from typing import Final

from parlour import Amount, Turn
from parlour.kernel._appraisal import Estimate, Searcher, including, ranked_estimates
from parlour_poker.rules.view import HoldemView, hand_in_play

PLAYOUTS: Final = 600
"""Shared among the moves that are tried."""
BETS: Final = (0.5, 1)
"""As parts of the pot."""


def appraise(turn: Turn[HoldemView], budget: int, include: str | None) -> list[Estimate]:
    from parlour_poker.bots.omaha.playouts import Playouts  # NumPy is slow to import

    view, offer, moves = turn.view, turn.legal[-1], list(turn.moves)
    if isinstance(offer, Amount):
        amounts = (max(view.bets) + int(part * (view.pot + view.to_call)) for part in BETS)
        moves += dict.fromkeys(offer.move(max(offer.least, min(it, offer.most))) for it in amounts)
    playouts = Playouts(hand_in_play(view), view.history, budget, turn.rng)
    deals = playouts.deal(max(1, budget // len(moves)))
    return ranked_estimates(
        {move: [playouts.worth(it, move) for it in deals] for move in including(moves, include)}
    )


search: Final = Searcher(appraise, PLAYOUTS, kernels=("parlour_poker.evaluator",))
