"""Squares as integers, so that a step is an addition. x grows to the east and y to the south.

Squares are eight apart. A *placement* is a square plus its tile's quarter turns. A *port* is a
square plus one of the three lanes of its north or west side, so two neighbours name it alike.
"""

from typing import Final

REACH: Final = range(-72, 73)
"""The coordinates that a tile, or a square beside one, can have."""
_SPACING: Final = 8
_WIDTH: Final = 256

EAST: Final = _SPACING
SOUTH: Final = _SPACING * _WIDTH
STEPS: Final = (-SOUTH, EAST, SOUTH, -EAST)
AROUND: Final = frozenset(x + y for x in (-EAST, 0, EAST) for y in (-SOUTH, 0, SOUTH)) - {0}
LANES: Final = (
    (0, 1, 2),
    (EAST + 3, EAST + 4, EAST + 5),
    (SOUTH + 2, SOUTH + 1, SOUTH),
    (5, 4, 3),
)
"""The offsets from a square to the ports of each side, clockwise from the north-west corner."""


def square_at(x: int, y: int) -> int:
    return x * EAST + y * SOUTH


def coordinates(square: int) -> tuple[int, int]:
    y, x = divmod(square // _SPACING + _WIDTH // 2, _WIDTH)
    return x - _WIDTH // 2, y
