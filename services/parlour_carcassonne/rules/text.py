"""A game in words and a board in characters, for the terminal."""

from typing import Final

from parlour import Event, Moved
from parlour_carcassonne.rules import events
from parlour_carcassonne.rules.board import Board, Claim
from parlour_carcassonne.rules.grid import square_at
from parlour_carcassonne.rules.moves import FOLLOWER, PASS
from parlour_carcassonne.rules.scoring import EACH_CITY_OF_A_FIELD
from parlour_carcassonne.rules.tiles import FACES, HALF_SIDES, ROTATIONS, Tile
from parlour_carcassonne.rules.view_fields import CarcassonneFields

LEGEND: Final = "█ city  * pennant  ─ road  Ω cloister  · field  0-4 a seat's follower"

_WIDTH: Final = 5
_HEIGHT: Final = 3
_MIDDLE: Final = (1, 2)
_ROADS: Final = {"N": [(0, 2)], "E": [(1, 4), (1, 3)], "S": [(2, 2)], "W": [(1, 0), (1, 1)]}
_WALLS: Final = {
    "N": [(0, 2), (0, 1), (0, 3)],
    "E": [(1, 4)],
    "S": [(2, 2), (2, 1), (2, 3)],
    "W": [(1, 0)],
}
_CORNERS: Final = {"NE": (0, 4), "ES": (2, 4), "SW": (2, 0), "NW": (0, 0)}
_FARMS: Final = dict(
    zip(HALF_SIDES, [(0, 1), (0, 3), (0, 4), (2, 4), (2, 3), (2, 1), (2, 0), (0, 0)], strict=True)
)
_EXITS: Final = ("N", "S", "NS", "E", "W", "EW", "NE", "ES", "SW", "NW", "NES", "ESW", "NSW", "NEW")
_JUNCTIONS: Final = dict(zip((*_EXITS, "NESW"), "│││───└┌┐┘├┬┤┴┼", strict=True))


def narrate(view: CarcassonneFields, event: Event) -> str:
    match event:
        case events.TileDrawn(seat, kind):
            return f"Seat {seat} draws tile {kind}."
        case events.TileDiscarded(kind):
            return f"Tile {kind} fits nowhere, and leaves the game."
        case Moved(seat, move) if move == PASS:
            return f"Seat {seat} places no follower."
        case Moved(seat, move) if move.startswith(FOLLOWER):
            return f"Seat {seat} puts a follower on {move.removeprefix(FOLLOWER)}."
        case Moved(seat):
            tile = view.tiles[-1]
            return f"Seat {seat} places {tile.kind} at {tile.x}, {tile.y}, turned {tile.rotation}°."
        case events.RegionScored(feature, points, seats):
            what = "A completed" if isinstance(event, events.RegionCompleted) else "An unfinished"
            whom = f"{'seats' if len(seats) > 1 else 'seat'} {' and '.join(map(str, seats))}"
            region = f"{'A' if feature == 'field' else what} {feature}"
            return f"{region} scores {points} for {whom}: {_reckoning(view, event)}."
        case events.SeatWithdrawn(seat):
            return f"Seat {seat} leaves the game, and its followers leave the board."
        case events.GameScored(scores):
            totals = ", ".join(f"{score} for seat {seat}" for seat, score in enumerate(scores))
            return f"The game ends: {totals}."
    return ""


def _reckoning(view: CarcassonneFields, scored: events.RegionScored) -> str:
    if scored.feature == "field":
        cities = scored.points // EACH_CITY_OF_A_FIELD
        return f"{cities} completed {'city' if cities == 1 else 'cities'} × {EACH_CITY_OF_A_FIELD}"
    board, claim = Board.of(view.tiles), scored.followers[0]
    region = board.regions[board.root_at(square_at(claim.x, claim.y), claim.position)]
    tiles, pennants = region.tiles.bit_count(), region.pennants
    each = scored.points // (tiles + pennants)
    terms = [f"{tiles} {'tile' if tiles == 1 else 'tiles'} × {each}"]
    if pennants:
        terms.append(f"{pennants} {'pennant' if pennants == 1 else 'pennants'} × {each}")
    return " + ".join(terms)


def render(view: CarcassonneFields) -> str:
    lines = [*_board(view), LEGEND]
    for seat, score in enumerate(view.scores):
        supply = "withdrawn" if seat in view.withdrawn else f"followers {view.supplies[seat]}"
        lines.append(f"Seat {seat}  score {score:3}  {supply}")
    lines.append(f"Tiles left: {sum(view.remaining.values())}")
    if view.drawn:
        pictures = [picture(Tile(view.drawn, 0, 0, rotation)) for rotation in ROTATIONS]
        lines.append(f"Seat {view.actor} holds {view.drawn}, here at 0°, 90°, 180° and 270°:")
        lines += map("  ".join, zip(*pictures, strict=True))
    return "\n".join(line.rstrip() for line in lines)


def picture(tile: Tile, claim: Claim | None = None) -> list[str]:
    """A tile as three rows of five characters."""
    face = FACES[tile.kind][ROTATIONS.index(tile.rotation)]
    roads = [side for part in face.segments if part.feature == "road" for side in part.edges]
    cells = {cell: _JUNCTIONS[side] for side in roads for cell in _ROADS[side]}
    stands = {"cloister": _MIDDLE}
    if roads:
        cells[_MIDDLE] = _JUNCTIONS["".join(side for side in _ROADS if side in roads)]
    for segment in face.segments:
        if segment.feature == "cloister":
            cells[_MIDDLE] = "Ω"
        elif segment.feature == "city":
            walls = _city(segment.edges)
            cells |= dict.fromkeys(walls, "█")
            if segment.pennant:
                cells[walls[-1]] = "*"
            stands[segment.position] = walls[0]
        elif segment.feature == "road":
            stands[segment.position] = _ROADS[segment.edges[0]][0]
        else:
            stands[segment.position] = _FARMS[segment.edges[0]]
    if claim and claim.position == "cloister":
        cells[1, 1 if (1, 1) not in cells else 3] = "Ω"
    if claim:
        cells[stands[claim.position]] = str(claim.seat)
    return ["".join(cells.get((y, x), "·") for x in range(_WIDTH)) for y in range(_HEIGHT)]


def _city(sides: tuple[str, ...]) -> list[tuple[int, int]]:
    cells = [cell for side in sides for cell in _WALLS[side]]
    corners = [cell for pair, cell in _CORNERS.items() if set(pair) <= set(sides)]
    if len(sides) == 1:
        return cells
    inner = [_ROADS[side][1] for side in sides if side in "EW"]
    is_bend = len(corners) == 1
    return cells + corners + inner + ([] if is_bend else [_MIDDLE])


def _board(view: CarcassonneFields) -> list[str]:
    claims = {(claim.x, claim.y): claim for claim in view.followers}
    pictures = {
        (tile.x, tile.y): picture(tile, claims.get((tile.x, tile.y))) for tile in view.tiles
    }
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*pictures, strict=True))
    blank = [" " * _WIDTH] * _HEIGHT
    return [
        "    " + "".join(f"{x:^{_WIDTH}}" for x in columns),
        *(
            f"{y if line == 1 else '':>3} "
            + "".join(pictures.get((x, y), blank)[line] for x in columns)
            for y in rows
            for line in range(_HEIGHT)
        ),
    ]
