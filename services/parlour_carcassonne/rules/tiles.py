"""The 72 tiles.

A kind is written as its four sides, clockwise from the north. A capital is a city, a small letter
a field and a digit a road, so `a1b` is a road between two fields. The same character is the same
segment. A field borders the cities that it is next to on this walk round the rim.
"""

from functools import cache
from typing import Final, Literal, TypeAlias

import msgspec

from parlour_carcassonne.rules.grid import LANES, STEPS

NOTATION: Final = """
    A 2   a   a   a1a a     cloister
    B 4   a   a   a   a     cloister
    C 1   C   C   C   C     pennant
    D 4   C   a1b b   b1a
    E 5   C   a   a   a
    F 2   a   C   b   C     pennant
    G 1   a   C   b   C
    H 3   C   a   D   a
    I 2   C   a   a   D
    J 3   C   a1b b1a a
    K 3   C   a   a1b b1a
    L 3   C   a1b b2c c3a
    M 2   C   a   a   C     pennant
    N 3   C   a   a   C
    O 2   C   a1b b1a C     pennant
    P 3   C   a1b b1a C
    Q 1   C   C   a   C     pennant
    R 3   C   C   a   C
    S 2   C   C   a1b C     pennant
    T 1   C   C   a1b C
    U 8   a   a1b b   b1a
    V 9   a   a   a1b b1a
    W 4   a   a1b b2c c3a
    X 1   a1b b2c c3d d4a
"""
SIDES: Final = ("N", "E", "S", "W")
HALF_SIDES: Final = ("NNW", "NNE", "ENE", "ESE", "SSE", "SSW", "WSW", "WNW")
ROTATIONS: Final = (0, 90, 180, 270)

Feature: TypeAlias = Literal["road", "city", "cloister", "field"]
FEATURES: Final[tuple[Feature, ...]] = ("road", "city", "cloister", "field")


class Tile(msgspec.Struct, frozen=True, gc=False):
    """A kind of tile on a square, turned clockwise by `rotation` degrees."""

    kind: str
    x: int
    y: int
    rotation: int

    def equal(self, other: object) -> bool:
        return self == other


class Segment(msgspec.Struct, frozen=True, omit_defaults=True):
    """One road, city, field or cloister of a tile."""

    feature: Feature
    edges: tuple[str, ...]
    """The sides that it reaches, or for a field the half-sides."""
    pennant: bool = False
    borders: tuple[int, ...] = ()
    """The cities that a field borders, as indexes among the tile's segments."""

    @property
    def position(self) -> str:
        return f"{self.feature}:{self.edges[0]}" if self.edges else self.feature


class Face(msgspec.Struct, frozen=True):
    """One kind of tile at one rotation, with the facts that the board needs worked out already."""

    segments: tuple[Segment, ...]
    positions: tuple[str, ...]
    joints: tuple[tuple[Feature, tuple[int, ...], int, int], ...]
    """For each segment: its feature, ports, pennants, and a bit for each city that it borders."""
    outline: int
    """Two bits for each side, from the north up: 1 for field, 2 for road and 3 for city."""
    demands: tuple[tuple[int, int], ...]
    """The step to each neighbouring square, and the bits that its outline must have."""


def _feature(mark: str) -> Feature:
    return "city" if mark.isupper() else "road" if mark.isdigit() else "field"


def _face(sides: list[str], extra: list[str]) -> Face:
    rim = "".join(sides)
    marks = sorted(set(rim))
    neighbours = {frozenset(pair) for pair in zip(rim, rim[1:] + rim[0], strict=True)}
    middles = [side[len(side) // 2] for side in sides]
    halves = [mark for side in sides for mark in (side[0], side[-1])]
    lanes = [
        lane
        for side, ports in zip(sides, LANES, strict=True)
        for lane in zip(side, ports if len(side) == 3 else ports[1:2], strict=True)
    ]
    segments, joints = [], []
    for mark in marks:
        feature = _feature(mark)
        names, owners = (HALF_SIDES, halves) if feature == "field" else (SIDES, middles)
        edges = tuple(name for name, owner in zip(names, owners, strict=True) if owner == mark)
        pennant = feature == "city" and "pennant" in extra
        borders = tuple(
            index
            for index, other in enumerate(marks)
            if feature == "field" and other.isupper() and {mark, other} in neighbours
        )
        segments.append(Segment(feature, edges, pennant, borders))
        ports = tuple(port for owner, port in lanes if owner == mark)
        joints.append((feature, ports, int(pennant), sum(1 << index for index in borders)))
    if "cloister" in extra:
        segments.append(Segment("cloister", ()))
    codes = [1 + ("field", "road", "city").index(_feature(mark)) for mark in middles]
    return Face(
        tuple(segments),
        tuple(segment.position for segment in segments),
        tuple(joints),
        sum(code << 2 * side for side, code in enumerate(codes)),
        tuple((STEPS[side], code << 2 * ((side + 2) % 4)) for side, code in enumerate(codes)),
    )


_ROWS: Final = [line.split() for line in NOTATION.strip().splitlines()]
COUNTS: Final = {kind: int(count) for kind, count, *_ in _ROWS}
FACES: Final = {
    kind: tuple(_face(row[4 - turns : 4] + row[: 4 - turns], row[4:]) for turns in range(4))
    for kind, _, *row in _ROWS
}
"""The four faces of each kind, indexed by quarter turns."""
KINDS: Final = {kind: faces[0].segments for kind, faces in FACES.items()}
START: Final = Tile("D", 0, 0, 0)
DECK: Final = "".join(kind * (count - (kind == START.kind)) for kind, count in COUNTS.items())

OUTLINES: Final = {
    kind: {rotation: face.outline for rotation, face in zip(ROTATIONS, faces, strict=True)}
    for kind, faces in FACES.items()
}
BOUND_SIDES: Final = tuple(3 * ((need | need >> 1) & 0b01010101) for need in range(256))
"""A square's *need* is an outline with 0 for each free side. This masks the other sides."""


@cache
def fitting_turns(kind: str) -> tuple[tuple[int, ...], ...]:
    """For each need that a square can have, the quarter turns at which the kind meets it."""
    return tuple(
        tuple(turns for turns, face in enumerate(FACES[kind]) if face.outline & bound == need)
        for need, bound in enumerate(BOUND_SIDES)
    )
