"""Hold'em's `heuristic` house bot. It compares its equity with the pot odds, and fears large bets.

The bots of Omaha choose between calling and folding, and size a raise, with the same functions.
"""

from random import Random
from typing import Final

from parlour import Amount, Turn
from parlour_poker import eval7
from parlour_poker.rules.cards import BOARD, NUMBERS, numbered
from parlour_poker.rules.view import HoldemView

SAMPLES: Final = 100
BET: Final = 0.75
"""The size of a raise, as a fraction of the pot."""
RAISES_ABOVE: Final = 0.55
RESPECT_BEFORE_FLOP: Final = 0.6
RESPECT_AFTER_FLOP: Final = 3.5
"""A huge bet is treated as if it came from the best of this many more random hands."""


def heuristic(turn: Turn[HoldemView]) -> str:
    view, offer = turn.view, turn.legal[-1]
    # Cards that beat one hand with the chance p beat the best of n with about p ** n.
    chance = _equity(view.hand, view.board, turn.rng) ** _hands_to_beat(view)
    if isinstance(offer, Amount) and chance > RAISES_ABOVE:
        return raise_by(round(BET * (view.pot + view.to_call)), view, offer)
    pot_odds = view.to_call / (view.pot + view.to_call)
    return call_or_fold(view.to_call, is_worth_calling=chance >= pot_odds)


def raise_by(chips: int, view: HoldemView, offer: Amount) -> str:
    """Return the legal raise that comes nearest to adding `chips` to the highest bet."""
    return offer.move(max(offer.least, min(max(view.bets) + chips, offer.most)))


def call_or_fold(to_call: int, *, is_worth_calling: bool = True) -> str:
    if not to_call:
        return "check"
    return "call" if is_worth_calling else "fold"


def _hands_to_beat(view: HoldemView) -> float:
    """Count one hand, and more for a large bet, for a re-raise, and for each further rival."""
    rivals = view.statuses.count("playing") + view.statuses.count("all-in") - 1
    raises = sum(moved.move.startswith("raise") for moved in view.history[-1])
    danger = (view.to_call / view.pot) ** 2 + max(0, raises - 1) / 2 + (rivals - 1) / 4
    return 1 + danger * (RESPECT_AFTER_FLOP if view.board else RESPECT_BEFORE_FLOP)


def _equity(hole: list[str], board: list[str], rng: Random) -> float:
    """Estimate the seat's share of the pot against one random hand."""
    mine, seen = numbered(hole), numbered(board)
    deck = [card for card in NUMBERS.values() if card not in mine and card not in seen]
    won = 0.0
    for _ in range(SAMPLES):
        cards = seen + rng.sample(deck, BOARD - len(seen) + 2)
        own, other = eval7(cards[:BOARD] + mine), eval7(cards)
        won += (own < other) + (own == other) / 2
    return won / SAMPLES
