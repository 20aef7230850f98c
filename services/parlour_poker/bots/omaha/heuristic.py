"""Omaha's `heuristic` house bot: its equity, marked down for large bets, against the pot odds."""

from typing import Final

from parlour import Amount, Turn
from parlour_poker.evaluator.backend import sample_omaha
from parlour_poker.evaluator.spot import OmahaSpot
from parlour_poker.rules.betting import Betting
from parlour_poker.rules.cards import NUMBERS
from parlour_poker.rules.view import HoldemView, hand_in_play

SAMPLES: Final = 400
RAISES_ABOVE: Final = 1.15
"""Times a fair share."""
RESPECT_BEFORE_FLOP: Final = 0.6
RESPECT_AFTER_FLOP: Final = 4
"""A huge bet is taken for the best of so many more hands."""


def heuristic(turn: Turn[HoldemView]) -> str:
    view, betting = turn.view, hand_in_play(turn.view).betting
    hole, board = (bytes(NUMBERS[card] for card in cards) for cards in (view.hand, view.board))
    spot = OmahaSpot((hole, *[b""] * count_rivals(betting)), board, b"", len(hole))
    outcomes = sample_omaha(spot, turn.rng.getrandbits(64), SAMPLES)
    won = sum(outcomes[winners] / winners.bit_count() for winners in range(1, len(outcomes), 2))
    return by_equity(won / SAMPLES, betting, has_board=bool(board))


def count_rivals(betting: Betting) -> int:
    """Those who have yet to match the bet will mostly fold."""
    others = (seat for seat in betting.live if seat != betting.actor)
    return max(1, sum(betting.bets[it] == betting.high or not betting.stacks[it] for it in others))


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
    if not betting.to_call:
        return "check"
    return "call" if equity >= to_call else "fold"
