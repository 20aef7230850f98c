"""A poker evaluator with OneJoker's values: 1 is the royal flush, and 7,462 the worst hand."""

from parlour_poker._cards import card_name, parse_cards
from parlour_poker._hands import BestFive, HandInfo, best5, hand_description, hand_info
from parlour_poker._kernel import eval5, eval7, eval_many

__all__ = [
    "BestFive",
    "HandInfo",
    "best5",
    "card_name",
    "eval5",
    "eval7",
    "eval_many",
    "hand_description",
    "hand_info",
    "parse_cards",
]
