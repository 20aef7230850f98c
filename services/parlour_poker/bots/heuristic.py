"""The `heuristic` house bot: its equity, marked down for large bets, set against the pot odds."""

from random import Random
from typing import Final

from parlour import Amount, Turn
from parlour_poker import eval7
from parlour_poker.rules.cards import BOARD, NUMBERS
from parlour_poker.rules.view import HoldemView

SAMPLES: Final = 100
BET: Final = 0.75
"""As a part of the pot."""
RAISES_ABOVE: Final = 0.55
RESPECT_BEFORE_FLOP: Final = 0.6
RESPECT_AFTER_FLOP: Final = 3.5
"""A huge bet is taken for the best of so many more hands. Before the flop, that says less."""


def heuristic(turn: Turn[HoldemView]) -> str:
    view, offer = turn.view, turn.legal[-1]
    # Cards that beat one hand with the chance p beat the best of n with about p ** n.
    chance = _equity(view.hand, view.board, turn.rng) ** _hands_to_beat(view)
    if isinstance(offer, Amount) and chance > RAISES_ABOVE:
        amount = max(view.bets) + round(BET * (view.pot + view.to_call))
        return offer.move(max(offer.least, min(amount, offer.most)))
    if not view.to_call:
        return "check"
    return "call" if chance >= view.to_call / (view.pot + view.to_call) else "fold"


def _hands_to_beat(view: HoldemView) -> float:
    """One, and more for a large bet, for a raise of a raise, and for each further rival."""
    rivals = view.statuses.count("playing") + view.statuses.count("all-in") - 1
    raises = sum(moved.move.startswith("raise") for moved in view.history[-1])
    danger = (view.to_call / view.pot) ** 2 + max(0, raises - 1) / 2 + (rivals - 1) / 4
    return 1 + danger * (RESPECT_AFTER_FLOP if view.board else RESPECT_BEFORE_FLOP)


def _equity(hole: list[str], board: list[str], rng: Random) -> float:
    """The share of the pot against one random hand."""
    mine, seen = [NUMBERS[card] for card in hole], [NUMBERS[card] for card in board]
    deck = [card for card in NUMBERS.values() if card not in mine and card not in seen]
    won = 0.0
    for _ in range(SAMPLES):
        cards = seen + rng.sample(deck, BOARD - len(seen) + 2)
        own, other = eval7(cards[:BOARD] + mine), eval7(cards)
        won += (own < other) + (own == other) / 2
    return won / SAMPLES
