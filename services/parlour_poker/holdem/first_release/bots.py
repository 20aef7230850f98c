"""The `heuristic-1` house bot: its equity against random hands, set against the pot odds."""

from random import Random
from typing import Final

from parlour import Amount, Turn
from parlour_poker import eval7
from parlour_poker.holdem.betting import Betting
from parlour_poker.holdem.cards import BOARD, NUMBERS
from parlour_poker.holdem.view import HoldemView, hand_in_play

SAMPLES: Final = 100
BET: Final = 0.75
"""As a part of the pot."""


def heuristic(turn: Turn[HoldemView]) -> str:
    view = turn.view
    betting = hand_in_play(view).betting
    return by_equity(_equity(view.hand, view.board, len(betting.live) - 1, turn.rng), betting)


def by_equity(equity: float, betting: Betting) -> str:
    to_call, to_raise = thresholds(betting)
    if equity >= to_raise and isinstance(offer := betting.legal()[-1], Amount):
        return sized(offer, BET, betting)
    if not betting.to_call:
        return "check"
    return "call" if equity >= to_call else "fold"


def thresholds(betting: Betting) -> tuple[float, float]:
    """The equity that the actor needs to call, and to raise."""
    odds = betting.to_call / (betting.pot + betting.to_call)
    fair_share = 1 / len(betting.live)
    return odds, fair_share + (1 - fair_share) * (0.2 + odds / 2)


def sized(offer: Amount, part: float, betting: Betting) -> str:
    """The legal raise that is nearest to a part of the pot as it stands after a call."""
    amount = betting.high + round(part * (betting.pot + betting.to_call))
    return offer.move(max(offer.least, min(amount, offer.most)))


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
