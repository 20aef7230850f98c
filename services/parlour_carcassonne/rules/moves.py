"""Moves as text: `tile X Y ROTATION`, and then `follower POSITION` or `pass`."""

import re
from functools import cache, lru_cache
from typing import Final

from parlour_carcassonne.rules.grid import REACH, coordinates, square_at
from parlour_carcassonne.rules.tiles import ROTATIONS, Tile

PASS: Final = "pass"
FOLLOWER: Final = "follower "

_TILE: Final = re.compile(r"tile (0|-?[1-9][0-9]{0,8}) (0|-?[1-9][0-9]{0,8}) (0|90|180|270)")
_NOWHERE: Final = square_at(REACH.stop, REACH.stop)


@cache
def tile_move(placement: int) -> str:
    x, y = coordinates(placement)
    return f"tile {x} {y} {ROTATIONS[placement % 4]}"


@lru_cache(maxsize=1 << 14)
def read_placement(move: str) -> int | None:
    """The placement that a move names, whether or not it fits. None for any other text."""
    found = _TILE.fullmatch(move)
    return None if found is None else placement_at(*map(int, found.groups()))


def placement_at(x: int, y: int, rotation: int) -> int:
    if x in REACH and y in REACH and rotation in ROTATIONS:
        return square_at(int(x), int(y)) + ROTATIONS.index(rotation)
    return _NOWHERE


@lru_cache(maxsize=1 << 15)
def tile_at(kind: str, placement: int) -> Tile:
    return Tile(kind, *coordinates(placement), ROTATIONS[placement % 4])
