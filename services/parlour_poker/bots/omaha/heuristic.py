"""Omaha's `heuristic` house bot. It compares its equity with the pot odds, and fears large bets."""

from typing import Final

from parlour import Amount, Turn
from parlour_poker.bots.heuristic import call_or_fold
from parlour_poker.evaluator.backend import kernel
from parlour_poker.evaluator.spot import OmahaSpot
from parlour_poker.rules.betting import Betting
from parlour_poker.rules.cards import numbered
from parlour_poker.rules.view import HoldemView, hand_in_play

SAMPLES: Final = 400
RAISES_ABOVE: Final = 1.15
"""The bot raises when its equity is more than this multiple of an equal share of the pot."""
RESPECT_BEFORE_FLOP: Final = 0.6
RESPECT_AFTER_FLOP: Final = 4
"""A huge bet is treated as if it came from the best of this many more random hands."""


def heuristic(turn: Turn[HoldemView]) -> str:
    view, betting = turn.view, hand_in_play(turn.view).betting
    hole, board = bytes(numbered(view.hand)), bytes(numbered(view.board))
    spot = OmahaSpot((hole, *[b""] * count_rivals(betting)), board, b"", len(hole))
    outcomes = kernel.sample_omaha(spot, turn.rng.getrandbits(64), SAMPLES)
    won = sum(outcomes[winners] / winners.bit_count() for winners in range(1, len(outcomes), 2))
    return by_equity(won / SAMPLES, betting, has_board=bool(board))


def count_rivals(betting: Betting) -> int:
    """Count the rivals who have matched the bet or are all in. The others will mostly fold."""
    bets, stacks = betting.bets, betting.stacks
    others = (seat for seat in betting.live if seat != betting.actor)
    return max(1, sum(bets[seat] == betting.high or not stacks[seat] for seat in others))


def thresholds(betting: Betting, *, has_board: bool) -> tuple[float, float]:
    """The equity against random hands that the actor needs to call, and to raise."""
    to_call, pot = betting.to_call, betting.pot
    respect = RESPECT_AFTER_FLOP if has_board else RESPECT_BEFORE_FLOP
    # A hand that beats one in `equity` of the deals beats the best of n in about `equity ** n`.
    root = 1 / (1 + respect * (to_call / pot) ** 2)
    return (to_call / (pot + to_call)) ** root, (RAISES_ABOVE / (1 + count_rivals(betting))) ** root


def by_equity(equity: float, betting: Betting, *, has_board: bool) -> str:
    to_call, to_raise = thresholds(betting, has_board=has_board)
    if equity > to_raise and isinstance(offer := betting.legal()[-1], Amount):
        return offer.move(offer.most)
    return call_or_fold(betting.to_call, is_worth_calling=equity >= to_call)
