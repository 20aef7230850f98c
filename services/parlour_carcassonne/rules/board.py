"""The tiles on the table, and the regions that they form, which are updated as tiles are laid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import msgspec

from parlour_carcassonne.rules.grid import AROUND, square_at
from parlour_carcassonne.rules.moves import placement_at
from parlour_carcassonne.rules.tiles import FACES, START, Face, Feature, Tile, fitting_turns


class Claim(msgspec.Struct, frozen=True, gc=False):
    """A seat's follower on the board."""

    seat: int
    x: int
    y: int
    position: str


class Region(msgspec.Struct, frozen=True, gc=False):
    """A whole road, city, field or cloister. It is replaced, never changed, so copies share it."""

    feature: Feature
    tiles: int
    """A bit for each tile, in the order laid."""
    openings: int
    pennants: int
    cities: int
    """A bit for each city segment that a field borders."""
    claims: tuple[Claim, ...]


@dataclass(slots=True)
class Board:
    """Segments are numbered as they are laid, and joined into regions by union-find."""

    farmers: bool
    tiles: dict[int, tuple[Face, int]]
    """For each square, its tile's face and the number of its first segment."""
    gaps: dict[int, int]
    """The empty squares beside a tile, each with the outline that it needs."""
    ports: dict[int, int]
    """The segment at each port that faces an empty square."""
    parents: list[int]
    regions: dict[int, Region]
    """Each region, under the number of its root segment."""
    cloisters: dict[int, int]
    """The segment of each cloister, by square."""
    last: int = 0
    """The square of the last tile."""
    completed: tuple[int, ...] = ()
    """The roots of the regions that the last tile completed."""

    @classmethod
    def of(
        cls, tiles: Iterable[Tile] = (START,), claims: Iterable[Claim] = (), *, farmers: bool = True
    ) -> Self:
        board = cls(farmers, {}, {0: 0}, {}, [], {}, {})
        for tile in tiles:
            board.lay(tile.kind, placement_at(tile.x, tile.y, tile.rotation))
        for claim in claims:
            board.claim(claim)
        return board

    def copy(self) -> Self:
        return type(self)(
            self.farmers,
            self.tiles.copy(),
            self.gaps.copy(),
            self.ports.copy(),
            self.parents.copy(),
            self.regions.copy(),
            self.cloisters.copy(),
            self.last,
            self.completed,
        )

    def placements(self, kind: str) -> list[int]:
        turns_for = fitting_turns(kind)
        return [square + turns for square, need in self.gaps.items() for turns in turns_for[need]]

    def has_room_for(self, kind: str) -> bool:
        return any(map(fitting_turns(kind).__getitem__, self.gaps.values()))

    def fits(self, kind: str, placement: int) -> bool:
        turns = placement % 4
        need = self.gaps.get(placement - turns)
        return need is not None and turns in fitting_turns(kind)[need]

    def lay(self, kind: str, placement: int) -> None:
        """Add a tile that fits."""
        turns = placement % 4
        square, face = placement - turns, FACES[kind][turns]
        tiles, gaps = self.tiles, self.gaps
        bit = 1 << len(tiles)
        tiles[square] = face, len(self.parents)
        del gaps[square]
        for step, demand in face.demands:
            if (beside := square + step) not in tiles:
                gaps[beside] = gaps.get(beside, 0) | demand
        self.last, self.completed = square, ()
        self._join(square, face, bit)
        for centre, root in self.cloisters.items():
            if square - centre in AROUND:
                self._surround(root, bit)
        if face.positions[-1] == "cloister":
            self._found_cloister(square, bit)

    def root(self, segment: int) -> int:
        parents = self.parents
        while (parent := parents[segment]) != segment:
            parents[segment] = segment = parents[parent]
        return segment

    def free_positions(self) -> list[str]:
        """Where a follower may stand on the last tile."""
        face, first = self.tiles[self.last]
        return [
            position
            for segment, position in enumerate(face.positions, first)
            if not (region := self.regions[self.root(segment)]).claims
            and (self.farmers or region.feature != "field")
        ]

    def root_at(self, square: int, position: str) -> int:
        face, first = self.tiles[square]
        return self.root(first + face.positions.index(position))

    def claim(self, claim: Claim) -> None:
        root = self.root_at(square_at(claim.x, claim.y), claim.position)
        self.set_claims(root, (*self.regions[root].claims, claim))

    def set_claims(self, root: int, claims: Sequence[Claim]) -> None:
        self.regions[root] = msgspec.structs.replace(self.regions[root], claims=tuple(claims))

    def evict(self, seat: int) -> list[Claim]:
        """Take all of a seat's followers off, and return them."""
        evicted = []
        for root, region in self.regions.items():
            if own := [claim for claim in region.claims if claim.seat == seat]:
                self.set_claims(root, [claim for claim in region.claims if claim.seat != seat])
                evicted += own
        return evicted

    def _join(self, square: int, face: Face, bit: int) -> None:
        """Make each new segment the root of all the regions that it meets."""
        ports, parents, regions = self.ports, self.parents, self.regions
        root = first = len(parents)
        for feature, lanes, pennants, borders in face.joints:
            parents.append(root)
            tiles, openings, cities = bit, 0, borders << first
            claims: tuple[Claim, ...] = ()
            for lane in lanes:
                met = ports.pop(square + lane, None)
                if met is None:
                    ports[square + lane] = root
                    openings += 1
                    continue
                openings -= 1
                while (parent := parents[met]) != met:
                    parents[met], met = root, parent
                if met != root:
                    parents[met] = root
                    region = regions.pop(met)
                    tiles |= region.tiles
                    openings += region.openings
                    pennants += region.pennants
                    cities |= region.cities
                    claims += region.claims
            regions[root] = Region(feature, tiles, openings, pennants, cities, claims)
            if not openings and feature != "field":
                self.completed += (root,)
            root += 1

    def _found_cloister(self, square: int, bit: int) -> None:
        root = self.cloisters[square] = len(self.parents)
        self.parents.append(root)
        self.regions[root] = Region("cloister", 0, len(AROUND) + 1, 0, 0, ())
        near = (1 << number for number, other in enumerate(self.tiles) if other - square in AROUND)
        self._surround(root, bit + sum(near))

    def _surround(self, root: int, bits: int) -> None:
        old = self.regions[root]
        openings = old.openings - bits.bit_count()
        self.regions[root] = Region("cloister", old.tiles | bits, openings, 0, 0, old.claims)
        if not openings:
            self.completed += (root,)
