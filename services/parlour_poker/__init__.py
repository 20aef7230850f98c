"""A poker evaluator with OneJoker's values: 1 is the royal flush, and 7,462 the worst hand."""

from parlour_poker.evaluator.backend import eval5, eval7, eval_many, eval_omaha, eval_omaha_many
from parlour_poker.evaluator.cards import card_name, parse_cards
from parlour_poker.evaluator.equity import Equity, equity
from parlour_poker.evaluator.hands import (
    BestFive,
    HandInfo,
    best5,
    best_omaha,
    hand_description,
    hand_info,
)
from parlour_poker.evaluator.range_equity import HandEquity, equity_by_hand
from parlour_poker.evaluator.ranges import parse_range

__all__ = [
    "BestFive",
    "Equity",
    "HandEquity",
    "HandInfo",
    "best5",
    "best_omaha",
    "card_name",
    "equity",
    "equity_by_hand",
    "eval5",
    "eval7",
    "eval_many",
    "eval_omaha",
    "eval_omaha_many",
    "hand_description",
    "hand_info",
    "parse_cards",
    "parse_range",
]
