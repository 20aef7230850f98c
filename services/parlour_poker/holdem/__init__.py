"""No-limit Texas hold'em and pot-limit Omaha, which share their events and their view."""

from parlour_poker.game import HOLDEM, OMAHA
from parlour_poker.rules.events import (
    BetReturned,
    BoardDealt,
    Dealt,
    HandEnded,
    Mucked,
    PotWon,
    Ranked,
    Showed,
)
from parlour_poker.rules.view import HoldemView

__all__ = [
    "HOLDEM",
    "OMAHA",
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
