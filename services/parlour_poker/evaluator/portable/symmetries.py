"""The exchanges of suits that leave a spot as it is."""

from functools import lru_cache
from itertools import permutations
from typing import Final, TypeAlias

from parlour_poker.evaluator.cards import DECK
from parlour_poker.evaluator.portable.evaluate import BITS
from parlour_poker.evaluator.spot import Spot

Exchange: TypeAlias = list[int]
"""For each card, the bit of the card that it turns into."""

_EXCHANGES: Final = [
    [BITS[card - card % 4 + suits[card % 4]] for card in DECK] for suits in permutations(range(4))
]


@lru_cache(maxsize=8)  # every part of a calculation asks
def find_symmetries(spot: Spot) -> list[Exchange]:
    ranges = spot.combos

    def image(bits: Exchange) -> object:
        known = [sum(bits[card] for card in cards) for cards in (spot.board, spot.dead)]
        return known, [{bits[a] | bits[b]: weight for a, b, weight in each} for each in ranges]

    itself = image(BITS)
    return [exchange for exchange in _EXCHANGES if image(exchange) == itself]


def count_symmetries(spot: Spot, /) -> int:
    return len(find_symmetries(spot))
