"""What each seat may expect, given which of the remaining tiles fit where.

The weights are rounded from a temporal-difference fit to 300 games of `heuristic` against itself.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from math import prod
from typing import Final

from parlour_carcassonne.board import Board
from parlour_carcassonne.grid import AROUND, squares_beside
from parlour_carcassonne.scoring import bordered_cities, majority, points
from parlour_carcassonne.state import Carcassonne
from parlour_carcassonne.tiles import DECK, fitting_turns

RESERVE: Final = (0, *accumulate((14, 9.5, 7, 4.5, 3, 2, 1.3)))
"""What so many followers in hand are worth at the start."""
EASE: Final = {"city": 0.65, "road": 0.75, "cloister": 0.9}
"""The chance that a gap is closed, rather than extended or left, if many tiles fit it."""
KEPT: Final = 0.86
"""The part of a region's present points that its holders keep, since it can be taken over."""


def by_prospects(state: Carcassonne) -> list[float]:
    board, to_come = state.board, (len(state.deck) / len(DECK)) ** 0.7
    worths = [
        total + RESERVE[supply] * to_come
        for total, supply in zip(state.totals, state.supplies, strict=True)
    ]
    gaps = _gaps_by_region(board)

    def fitting(root: int) -> list[int]:
        return [_tiles_that_meet(board.gaps.get(gap, 0), state.deck) for gap in gaps[root]]

    def chance_of_completing(root: int) -> float:
        ease = EASE[board.regions[root].feature]
        return prod(ease * (1 - 0.7**tiles) for tiles in fitting(root))

    for root, region in board.regions.items():
        if not region.claims:
            continue
        present = points(board, region)
        if region.feature == "field":
            cities = [it for it in bordered_cities(board, region) if board.regions[it].openings]
            spread = 0.15 * min(len(gaps[root]), 12) - 1.7
            gain = 1.8 * sum(map(chance_of_completing, cities)) + spread * to_come
        else:
            completes = chance_of_completing(root)
            room = sum(1 - 0.5**tiles for tiles in fitting(root))
            if region.feature == "city":
                gain = 1.6 * completes * present + 0.1 * min(3, room) * to_come
            elif region.feature == "road":
                gain = 0.3 * room * to_come
            else:
                gain = 0.4 * room * to_come**0.5
            for claim in region.claims:  # the follower may come home
                worths[claim.seat] += 9 * completes * to_come * 0.75 ** state.supplies[claim.seat]
        for seat in majority(region.claims):
            worths[seat] += KEPT * present + gain
    return worths


def _gaps_by_region(board: Board) -> dict[int, set[int]]:
    """The empty squares that each region waits for, by its root."""
    gaps = defaultdict(set)
    for port, segment in board.ports.items():
        one, other = squares_beside(port)
        gaps[board.root(segment)].add(other if one in board.tiles else one)
    for square, root in board.cloisters.items():
        if board.regions[root].claims:
            gaps[root] = {square + step for step in AROUND} - board.tiles.keys()
    return gaps


@lru_cache(maxsize=1 << 12)
def _tiles_that_meet(need: int, deck: str) -> int:
    return sum(deck.count(kind) for kind in set(deck) if fitting_turns(kind)[need])
