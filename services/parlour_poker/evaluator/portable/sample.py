"""Samples deals. Each player draws from what is left of a range, whose size weights the deal."""

from collections.abc import Iterator
from itertools import count
from typing import Final

from parlour_poker.evaluator.cards import DECK
from parlour_poker.evaluator.portable.arrays import split_mix_64
from parlour_poker.evaluator.portable.evaluate import BITS, CARDS, NO_HAND, hand_value
from parlour_poker.evaluator.spot import Spot

TRIES: Final = 32
BLOCK_NUMBERS: Final = 4096


class _Range:
    def __init__(self, combos: list[tuple[int, int, int]]) -> None:
        self._combos = [(BITS[a] | BITS[b], a, b, weight) for a, b, weight in combos]
        self._weights = [[0] * len(DECK) for _ in DECK]
        for first, second, weight in combos:
            self._weights[first][second] = self._weights[second][first] = weight
        self._holding = [sum(row) for row in self._weights]
        self._total = sum(self._holding) // 2
        self._heaviest = max(map(max, self._weights))

    def weight_left(self, dealt: list[int]) -> int:
        left = self._total
        for place, card in enumerate(dealt):
            left -= self._holding[card]
            for earlier in dealt[:place]:
                left += self._weights[card][earlier]
        return left

    def draw(self, left: int, taken: int, randoms: Iterator[int]) -> tuple[int, int]:
        """Try a few combos at random, which nearly always works, then walk through the range."""
        for _ in range(TRIES):
            bits, first, second, weight = self._combos[next(randoms) * len(self._combos) >> 64]
            if not bits & taken and (
                weight == self._heaviest or next(randoms) * self._heaviest >> 64 < weight
            ):
                return first, second
        place = next(randoms) * left >> 64
        return next(
            (first, second)
            for bits, first, second, weight in self._combos
            if not bits & taken and (place := place - weight) < 0
        )


def count_outcomes(spot: Spot, seed: int, samples: int) -> list[float]:
    """Return the weight for each set of winners, followed by the sums of squared weights."""
    ranges, randoms = [_Range(combos) for combos in spot.combos], _randoms(seed)
    known = sum(BITS[card] for card in spot.board + spot.dead)
    shown, to_come = sum((CARDS[card] for card in spot.board), NO_HAND), range(spot.to_come)
    outcomes, squares = [0.0] * (1 << len(ranges)), [0.0] * (1 << len(ranges))
    for _ in range(samples):
        dealt, holes, taken, weight = list[int](), [], known, 1.0
        for each in ranges:
            if not (left := each.weight_left(dealt)):
                break
            first, second = each.draw(left, taken, randoms)
            dealt += first, second
            holes.append(CARDS[first] + CARDS[second])
            taken |= BITS[first] | BITS[second]
            weight *= left
        else:
            board = shown
            for _ in to_come:
                while BITS[card := next(randoms) * len(DECK) >> 64] & taken:
                    pass
                taken |= BITS[card]
                board += CARDS[card]
            values = [hand_value(board + hole, 7) for hole in holes]
            best = min(values)
            winners = sum(1 << player for player, value in enumerate(values) if value == best)
            outcomes[winners] += weight
            squares[winners] += weight * weight
    return outcomes + squares


def _randoms(seed: int) -> Iterator[int]:
    for start in count(0, BLOCK_NUMBERS):
        yield from split_mix_64(seed, start, BLOCK_NUMBERS).tolist()
