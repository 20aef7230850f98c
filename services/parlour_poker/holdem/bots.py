"""The `heuristic` house bot: its equity against random hands, set against the pot odds."""

from random import Random
from typing import Final

from parlour import Amount, Turn
from parlour_poker import eval7
from parlour_poker.holdem.cards import BOARD, NUMBERS
from parlour_poker.holdem.view import HoldemView

SAMPLES: Final = 100
BET: Final = 0.75
"""As a part of the pot."""


def heuristic(turn: Turn[HoldemView]) -> str:
    view, offer = turn.view, turn.legal[-1]
    rivals = sum(status in ("playing", "all-in") for status in view.statuses) - 1
    equity = _equity(view.hand, view.board, rivals, turn.rng)
    to_call, to_raise = thresholds(view.to_call, view.pot, rivals)
    if equity >= to_raise and isinstance(offer, Amount):
        return sized(offer, max(view.bets), view.pot + view.to_call, BET)
    return "call" if view.to_call and equity >= to_call else turn.default


def thresholds(to_call: int, pot: int, rivals: int) -> tuple[float, float]:
    """The equity that a call needs, and the equity that a raise does."""
    odds, fair_share = to_call / (pot + to_call or 1), 1 / (rivals + 1)
    return odds, fair_share + (1 - fair_share) * (0.2 + odds / 2)


def sized(offer: Amount, high: int, pot: int, part: float) -> str:
    """The legal raise that is nearest to a part of the pot as it stands after a call."""
    return offer.move(max(offer.least, min(high + round(part * pot), offer.most)))


def _equity(hole: list[str], board: list[str], rivals: int, rng: Random) -> float:
    mine, seen = [NUMBERS[card] for card in hole], [NUMBERS[card] for card in board]
    deck = [card for card in NUMBERS.values() if card not in mine and card not in seen]
    won = 0.0
    for _ in range(SAMPLES):
        cards = seen + rng.sample(deck, BOARD - len(seen) + 2 * rivals)
        full = cards[:BOARD]
        value = eval7(mine + full)
        others = [eval7(cards[at : at + 2] + full) for at in range(BOARD, len(cards), 2)]
        won += (value <= min(others)) / (1 + others.count(value))
    return won / SAMPLES
