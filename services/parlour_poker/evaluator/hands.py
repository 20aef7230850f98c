"""Which five cards make a hand, and what it is called."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Final, NamedTuple

from parlour_poker.evaluator.backend import eval5
from parlour_poker.evaluator.cards import Cards, parse_cards, parse_omaha
from parlour_poker.evaluator.classes import DESCENDING, RUNS, HandClass, hand_classes

_WORDS: Final = (
    *("Deuce", "Trey", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"),
    *("Jack", "Queen", "King", "Ace"),
)
_PLURALS: Final = tuple(word + ("es" if word == "Six" else "s") for word in _WORDS)
_DESCRIPTIONS: Final = (
    "{one[0]}-high Straight Flush",
    "Four {many[0]}, {one[1]}",
    "{many[0]} Full of {many[1]}",
    "Flush, {one[0]}, {one[1]}, {one[2]}, {one[3]}, {one[4]}",
    "{one[0]}-high Straight",
    "Three {many[0]}, {one[1]}, {one[2]}",
    "Two Pair, {many[0]} and {many[1]}, {one[2]}",
    "Pair of {many[0]}, {one[1]}, {one[2]}, {one[3]}",
    "No Pair, {one[0]}, {one[1]}, {one[2]}, {one[3]}, {one[4]}",
)
_SHAPES: Final = ((4, 1), (3, 2), (3, 1, 1), (2, 2, 1), (2, 1, 1, 1), (1, 1, 1, 1, 1))


class BestFive(NamedTuple):
    value: int
    cards: tuple[int, ...]
    """The five cards, in the order in which they are shown."""


class HandInfo(NamedTuple):
    value: int
    """From 1, the royal flush, to 7,462. The lower value wins."""
    group: int
    """From 1, a straight flush, to 9, no pair."""
    nranks: int
    ranks: tuple[int, ...]
    """The ranks that decide within the group, the most significant first. The deuce is 0."""
    cards: tuple[int, ...]
    """The five cards as they are shown: the most significant first, and equal ranks by suit."""


def best5(cards: Cards) -> BestFive:
    """The value and the cards of the best hand among five cards or more."""
    held = sorted(parse_cards(cards))
    if len(held) < 5:
        raise ValueError(f"at least 5 cards are needed, not {len(held)}")
    five = min(combinations(held, 5) if len(held) <= 9 else _candidates(held), key=eval5)
    return _in_display_order(five)


def best_omaha(hole: Cards, board: Cards) -> BestFive:
    """The value and the cards of the best hand with exactly two of `hole` and three of `board`."""
    held, shown = map(sorted, parse_omaha(hole, board))
    fives = (two + three for two in combinations(held, 2) for three in combinations(shown, 3))
    return _in_display_order(sorted(min(fives, key=eval5)))


def hand_info(cards: Cards, value: int | None = None) -> HandInfo:
    """Describe the best hand among the cards. A `value` other than None or -1 is checked."""
    best = best5(cards)
    if value not in (None, -1, best.value):
        raise ValueError(f"the value of these cards is {best.value}, not {value}")
    hand = hand_classes()[best.value]
    return HandInfo(best.value, hand.group, len(hand.ranks), hand.ranks, best.cards)


def hand_description(hand: HandInfo | BestFive | int | Cards) -> str:
    """Name a hand, such as `Fours Full of Kings`, from its info, its value or its cards."""
    if isinstance(hand, HandInfo | BestFive):
        value = hand.value
    else:
        value = best5(hand).value if hasattr(hand, "__iter__") else hand
    if value not in hand_classes():
        raise ValueError(f"unknown value {value}: values run from 1 to 7462")
    return "Royal Flush" if value == 1 else _describe(hand_classes()[value])


def _in_display_order(five: Sequence[int]) -> BestFive:
    value = eval5(five)
    order = hand_classes()[value].five
    return BestFive(value, tuple(sorted(five, key=lambda card: order.index(card // 4))))


def _describe(hand: HandClass) -> str:
    return _DESCRIPTIONS[hand.group - 1].format(
        one=[_WORDS[rank] for rank in hand.ranks], many=[_PLURALS[rank] for rank in hand.ranks]
    )


def _candidates(held: list[int]) -> Iterator[tuple[int, ...]]:
    """The best hand of each shape, among all the cards and within each suit."""
    for pool in (held, *([card for card in held if card % 4 == suit] for suit in range(4))):
        by_rank = {rank: [card for card in pool if card // 4 == rank] for rank in DESCENDING}
        runs = (run for run in RUNS if all(by_rank[rank] for rank in run))
        for run in islice(runs, 1):
            yield tuple(by_rank[rank][0] for rank in run)
        for shape in _SHAPES:
            left, five = dict(by_rank), []
            for size in shape:
                if enough := [rank for rank in left if len(left[rank]) >= size]:
                    five += left.pop(enough[0])[:size]
            if len(five) == 5:
                yield tuple(five)
