"""Counts every deal from the ranges. Deals that differ only by a swap of suits are judged once."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Final, TypeAlias

import numpy as np

from parlour_poker.evaluator.portable.evaluate import BITS
from parlour_poker.evaluator.portable.runout import count_boards
from parlour_poker.evaluator.portable.symmetries import Exchange, find_symmetries
from parlour_poker.evaluator.spot import Spot

Deal: TypeAlias = tuple[tuple[int, ...], float]
"""Two cards for each player, and the weight."""

BLOCK_DEALS: Final = 128


def count_outcomes(spot: Spot, part: int, parts: int) -> list[float]:
    outcomes = np.zeros(1 << len(spot.players))
    deals = _deals(spot, part, parts)
    while block := list(islice(deals, BLOCK_DEALS)):
        cards, weights = map(np.array, zip(*block, strict=True))
        boards = count_boards(spot, cards.reshape(len(block), -1, 2))
        # Unlike `sum`, `cumsum` adds in order.
        outcomes = np.vstack([outcomes, weights[:, None] * boards]).cumsum(axis=0)[-1]
    return [float(weight) for weight in outcomes]


def _deals(spot: Spot, part: int, parts: int) -> Iterator[Deal]:
    ranges, symmetries, found = spot.combos, find_symmetries(spot), count()
    # The deals are shared among the parts at the first player where there are enough for all.
    divider, deals = 0, len(ranges[0])
    while deals < parts * len(symmetries) and divider + 1 < len(ranges):
        divider += 1
        deals *= len(ranges[divider])

    def deal_on(deal: Deal, dealt: int, exchanges: list[Exchange]) -> Iterator[Deal]:
        cards, so_far = deal
        player = len(cards) // 2
        for first, second, weight in ranges[player]:
            if (hole := BITS[first] | BITS[second]) & dealt:
                continue
            kept = exchanges
            if len(exchanges) > 1:
                if any(bits[first] | bits[second] < hole for bits in exchanges):
                    continue
                kept = [bits for bits in exchanges if bits[first] | bits[second] == hole]
            if player == divider and next(found) % parts != part:
                continue
            longer = (*cards, first, second), so_far * weight * (len(exchanges) // len(kept))
            if player + 1 == len(ranges):
                yield longer
            else:
                yield from deal_on(longer, dealt | hole, kept)

    return deal_on(((), 1.0), 0, symmetries)
