"""Carcassonne's actions and observations as numbers. src/observe.c writes the same fields."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final

from msgspec.structs import astuple

from parlour import Encoding, Field, Legal
from parlour.encoding import Arrays, seats_from
from parlour_carcassonne.rules.grid import REACH, coordinates, square_at
from parlour_carcassonne.rules.moves import FOLLOWER, PASS, read_placement, tile_move
from parlour_carcassonne.rules.options import CarcassonneOptions
from parlour_carcassonne.rules.scoring import FOLLOWERS, MORE_THAN_ANY_SCORE
from parlour_carcassonne.rules.tiles import COUNTS, FACES, HALF_SIDES, ROTATIONS, SIDES, Tile
from parlour_carcassonne.rules.view import CarcassonneView

KIND_NUMBERS: Final = {kind: number for number, kind in enumerate(COUNTS)}
TILES: Final = sum(COUNTS.values())
GAPS: Final = 2 * TILES + 2
"""The most empty squares that can touch the tiles, which is when all lie in one line."""
TURNS: Final = len(ROTATIONS)
POSITIONS: Final = (
    *(f"{feature}:{side}" for feature in ("road", "city") for side in SIDES),
    *(f"field:{half}" for half in HALF_SIDES),
    "cloister",
)
ACTIONS: Final = (
    *(f"gap {gap} rotation {rotation}" for gap in range(GAPS) for rotation in ROTATIONS),
    PASS,
    *(FOLLOWER + position for position in POSITIONS),
)


@lru_cache(maxsize=8)
def gaps_of(tiles: tuple[Tile, ...]) -> Mapping[int, int]:
    """The empty squares beside a tile, in reading order, each with the outline that it needs.

    It is cached, since the observation, the mask and the move of one turn all need it.
    """
    faces = {square_at(tile.x, tile.y): FACES[tile.kind][tile.rotation // 90] for tile in tiles}
    needs: dict[int, int] = {}
    for square, face in faces.items():
        for step, demand in face.demands:
            if (beside := square + step) not in faces:
                needs[beside] = needs.get(beside, 0) | demand
    return {square: needs[square] for square in sorted(needs)}


class CarcassonneEncoding(Encoding[CarcassonneView]):
    """A board has no fixed size, so it is given as two lists, padded with rows of zeros: the tiles,
    and the gaps, which are the empty squares beside them. The action `4 * g + t` lays the tile on
    row `g` of `gaps`, with `t` quarter turns. Kinds are in the order from A to X.
    """

    version = 1
    actions = ACTIONS
    dealer = 0  # nobody deals, so it is the seat that starts

    def __init__(self, players: int, options: CarcassonneOptions) -> None:
        self._players, self._options = players, options
        kinds, seat, reach = (len(COUNTS),), (players,), REACH[-1]
        tile = (
            "In the order laid: x, y, the kind from 1, quarter turns, and of a follower on it the "
            "seat from 1 and the position from 1, in the order of the actions"
        )
        gap = (
            "North to south, then west to east: x, y, and what lies to the north, east, south and "
            "west, as 0 for nothing, 1 for field, 2 for road and 3 for city"
        )
        self.fields = [
            Field("drawn", kinds, "The kind to place; none while a follower is asked for"),
            Field("remaining", kinds, "How many are still to be drawn", most=max(COUNTS.values())),
            Field("actor", seat, "The seat to move"),
            Field("scores", seat, "The points so far", most=MORE_THAN_ANY_SCORE),
            Field("supplies", seat, "The followers in hand", most=FOLLOWERS),
            Field("tiles", (TILES, 6), tile, -reach, reach),
            Field("gaps", (GAPS, 2 + len(SIDES)), gap, -reach, reach),
        ]

    def observe(self, view: CarcassonneView, chosen: Sequence[int], out: Arrays) -> None:
        seats = seats_from(view.seat, self._players)
        if view.drawn:
            out["drawn"][KIND_NUMBERS[view.drawn]] = 1
        out["remaining"][:] = [view.remaining[kind] for kind in COUNTS]
        out["actor"][seats.index(view.actor)] = 1
        out["scores"][:] = [view.scores[seat] for seat in seats]
        out["supplies"][:] = [view.supplies[seat] for seat in seats]
        followers = {
            (claim.x, claim.y): (1 + seats.index(claim.seat), 1 + POSITIONS.index(claim.position))
            for claim in view.followers
        }
        out["tiles"][: len(view.tiles)] = [
            (x, y, 1 + KIND_NUMBERS[kind], rotation // 90, *followers.get((x, y), (0, 0)))
            for kind, x, y, rotation in map(astuple, view.tiles)
        ]
        gaps = gaps_of(tuple(view.tiles))
        out["gaps"][: len(gaps)] = [
            (*coordinates(square), need & 3, need >> 2 & 3, need >> 4 & 3, need >> 6)
            for square, need in gaps.items()
        ]

    def legal(
        self, view: CarcassonneView, legal: Sequence[Legal], chosen: Sequence[int]
    ) -> list[int]:
        if not view.drawn:
            return super().legal(view, legal, chosen)
        firsts = {square: TURNS * gap for gap, square in enumerate(gaps_of(tuple(view.tiles)))}
        placements = (read_placement(str(move)) or 0 for move in legal)
        return [firsts[each - each % TURNS] + each % TURNS for each in placements]

    def move(self, view: CarcassonneView, legal: Sequence[Legal], chosen: Sequence[int]) -> str:
        if not view.drawn:
            return ACTIONS[chosen[0]]
        gap, turns = divmod(chosen[0], TURNS)
        return tile_move(list(gaps_of(tuple(view.tiles)))[gap] + turns)
