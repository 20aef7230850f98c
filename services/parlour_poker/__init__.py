"""A poker evaluator with OneJoker's values: 1 is the royal flush, and 7,462 the worst hand."""

from parlour_poker._cards import card_name, parse_cards
from parlour_poker._equity import Equity, equity
from parlour_poker._evaluator import eval5, eval7, eval_many
from parlour_poker._hands import BestFive, HandInfo, best5, hand_description, hand_info
from parlour_poker._ranges import parse_range

__all__ = [
    "BestFive",
    "Equity",
    "HandInfo",
    "best5",
    "card_name",
    "equity",
    "eval5",
    "eval7",
    "eval_many",
    "hand_description",
    "hand_info",
    "parse_cards",
    "parse_range",
]
