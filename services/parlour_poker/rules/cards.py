"""The 52 cards by name, such as `Ks` and `Td`, and the evaluator's value for a hand of them."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import cache
from random import Random
from typing import Final

from parlour_poker import best5, best_omaha, card_name, eval7, eval_omaha, hand_description
from parlour_poker.rules.events import Hole, Ranked
from parlour_poker.rules.variant import Variant

DECK: Final = tuple(map(card_name, range(52)))
NUMBERS: Final = {name: number for number, name in enumerate(DECK)}
BOARD: Final = 5
BOARD_SIZES: Final = (0, 3, 4, 5)

_describe: Final = cache(hand_description)


def numbered(cards: Iterable[str]) -> list[int]:
    return [NUMBERS[card] for card in cards]


def shuffled(rng: Random) -> Iterator[str]:
    """The deck from the top, shuffled only as far as it is dealt."""
    deck, random = list(DECK), rng.random
    for left in range(len(deck), 0, -1):
        place = int(random() * left)
        yield deck[place]
        deck[place] = deck[left - 1]


def are_new(cards: Collection[str], known: Set[str]) -> bool:
    """Whether these are real cards, all different, and none of them known."""
    return len(NUMBERS.keys() & cards) == len(cards) and known.isdisjoint(cards)


def value_of(hole: Hole, board: Sequence[str], variant: Variant) -> int:
    held, shown = numbered(hole), numbered(board)
    return eval_omaha(held, shown) if variant.uses_exactly_two else eval7(held + shown)


def ranked(seat: int, hole: Hole, board: Sequence[str], variant: Variant) -> tuple[int, Ranked]:
    """Return the value of a seat's cards, and the event that announces its hand."""
    held, shown = numbered(hole), numbered(board)
    value, five = best_omaha(held, shown) if variant.uses_exactly_two else best5(held + shown)
    return value, Ranked(seat, tuple([DECK[card] for card in five]), _describe(value))
