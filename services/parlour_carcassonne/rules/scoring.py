"""What a region is worth, and to whom."""

from collections.abc import Sequence
from typing import Final

from parlour_carcassonne.rules.board import Board, Claim, Region

FOLLOWERS: Final = 7
EACH_CITY_OF_A_FIELD: Final = 3
MORE_THAN_ANY_SCORE: Final = 2000


def points(board: Board, region: Region) -> int:
    """What the region scores if it is complete, or else if the game ends now."""
    if region.feature == "field":
        cities = bordered_cities(board, region)
        return EACH_CITY_OF_A_FIELD * sum(not board.regions[city].openings for city in cities)
    count = region.tiles.bit_count() + region.pennants
    return 2 * count if region.feature == "city" and not region.openings else count


def bordered_cities(board: Board, field: Region) -> set[int]:
    """Return the roots of the cities beside a field, so that each city counts only once."""
    roots, bits = set(), field.cities
    while bits:
        segment = bits.bit_length() - 1
        roots.add(board.root(segment))
        bits ^= 1 << segment
    return roots


def majority(claims: Sequence[Claim]) -> tuple[int, ...]:
    """The seats with the most followers. Each of them gets all the points."""
    if len(claims) == 1:
        return (claims[0].seat,)
    seats = [claim.seat for claim in claims]
    most = max(map(seats.count, seats))
    return tuple(seat for seat in sorted(set(seats)) if seats.count(seat) == most)
