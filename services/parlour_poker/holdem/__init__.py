"""No-limit Texas hold'em."""

from parlour_poker.holdem.events import (
    BetReturned,
    BoardDealt,
    Dealt,
    HandEnded,
    Mucked,
    PotWon,
    Ranked,
    Showed,
)
from parlour_poker.holdem.game import HOLDEM
from parlour_poker.holdem.view import HoldemView

__all__ = [
    "HOLDEM",
    "BetReturned",
    "BoardDealt",
    "Dealt",
    "HandEnded",
    "HoldemView",
    "Mucked",
    "PotWon",
    "Ranked",
    "Showed",
]
