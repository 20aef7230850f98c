// Tiles and followers, drawn from the segments in the view, on a square of 100.

import { h, remembered } from "parlour_web/dom.js";
import { seatNumber } from "parlour_web/words.js";

export const SIZE = 100;

const SIDES = ["N", "E", "S", "W"];
const HALF_SIDES = ["NNW", "NNE", "ENE", "ESE", "SSE", "SSW", "WSW", "WNW"];
const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
const FOLLOWER =
  "M0-13a5.5 5.5 0 0 1 4.6 8.5Q13-2 13 1q0 2.5-6.5 2L11 13H3L0 9l-3 4h-8l4.5-10Q-13 3.5-13 1q0-3 8.4-5.5A5.5 5.5 0 0 1 0-13Z";

/** Every city is one of these, turned: its sides, its walls, and where things stand in it. */
const CITIES = [
  {
    sides: "N",
    ground: "M0 0H100C82 38 18 38 0 0Z",
    wall: "M100 0C82 38 18 38 0 0",
    stand: [50, 14],
    roofs: [
      [33, 11],
      [50, 15],
      [67, 11],
    ],
  },
  {
    sides: "NW",
    ground: "M0 0H100Q38 38 0 100Z",
    wall: "M100 0Q38 38 0 100",
    stand: [26, 28],
    pennant: [56, 14],
    roofs: [
      [14, 14],
      [32, 15],
      [14, 36],
      [33, 35],
      [13, 57],
    ],
  },
  {
    sides: "EW",
    ground: "M0 0C25 34 75 34 100 0V100C75 66 25 66 0 100Z",
    wall: "M0 0C25 34 75 34 100 0M100 100C75 66 25 66 0 100",
    stand: [52, 50],
    pennant: [16, 50],
    roofs: [
      [38, 44],
      [54, 56],
      [70, 42],
      [86, 58],
      [87, 34],
    ],
  },
  {
    sides: "NEW",
    ground: "M0 0H100V100C78 58 22 58 0 100Z",
    wall: "M100 100C78 58 22 58 0 100",
    stand: [52, 34],
    pennant: [18, 22],
    roofs: [
      [42, 16],
      [64, 20],
      [84, 30],
      [36, 46],
      [58, 46],
      [14, 58],
      [84, 58],
    ],
  },
  {
    sides: "NESW",
    ground: "M0 0H100V100H0Z",
    stand: [50, 50],
    pennant: [20, 22],
    roofs: [
      [48, 20],
      [76, 24],
      [34, 50],
      [64, 52],
      [20, 76],
      [50, 80],
      [80, 74],
    ],
  },
];

/** A point after so many quarter turns clockwise about the tile's middle. */
const turned = ([x, y], turns) => (turns ? turned([SIZE - y, x], turns - 1) : [x, y]);
const gate = (side, inset = 0) => turned([SIZE / 2, inset], SIDES.indexOf(side));
const at = ([x, y]) => `translate(${x} ${y})`;

function cityOf({ edges }) {
  for (const city of CITIES.filter(({ sides }) => sides.length === edges.length)) {
    const reaches = (turns) =>
      [...city.sides].every((side) => edges.includes(SIDES[(SIDES.indexOf(side) + turns) % 4]));
    const turns = [0, 1, 2, 3].find(reaches);
    if (turns !== undefined) return { ...city, turns };
  }
}

function rotated(segment, rotation) {
  const names = segment.feature === "field" ? HALF_SIDES : SIDES;
  const steps = (rotation / 360) * names.length;
  return {
    ...segment,
    edges: segment.edges.map((edge) => names[(names.indexOf(edge) + steps) % names.length]),
  };
}

function road({ edges: [from, to] }) {
  const d = `M${gate(from)}${to ? `Q50,50 ${gate(to)}` : "L50,50"}`;
  return [h("path.verge", { d }), h("path.road", { d })];
}

const PENNANT = [
  h("path.pennant", { d: "M-8-9H8V1Q8 8 0 11-8 8-8 1Z" }),
  h("path.cross", { d: "M0-8V9M-7-1H7" }),
];

function city(segment) {
  const { ground, wall, roofs, pennant, turns } = cityOf(segment);
  const transform = `rotate(${turns * 90} 50 50)`;
  return [
    h("path.city", { d: ground, transform }),
    roofs.map((point) =>
      h("path.roof", { d: "M-5 5V-1l5-5 5 5V5Z", transform: at(turned(point, turns)) }),
    ),
    wall && [h("path.wall", { d: wall, transform }), h("path.battlements", { d: wall, transform })],
    segment.pennant && h("g", { transform: at(turned(pennant, turns)) }, PENNANT),
  ];
}

const CLOISTER = [
  h("circle.garden", { cx: 50, cy: 50, r: 27 }),
  h("path.church", { d: "M32 66V50h11V36h14v14h11v16Z" }),
  h("path.roof", {
    d: "M29 51l7-9h7v9ZM71 51l-7-9h-7v9ZM40 37l10-14 10 14ZM46 66v-8a4 4 0 0 1 8 0v8Z",
  }),
];

/** Only the land turns, so that houses and pennants stay upright. */
export const picture = remembered((segments, rotation) => {
  const all = (feature) =>
    segments.filter((each) => each.feature === feature).map((each) => rotated(each, rotation));
  return h(
    "svg.tile",
    { width: SIZE, height: SIZE, viewBox: `0 0 ${SIZE} ${SIZE}` },
    h("rect.meadow", { width: SIZE, height: SIZE }),
    all("road").map(road),
    all("road").length > 2 && h("rect.village", { x: 40, y: 40, width: 20, height: 20, rx: 4 }),
    all("city").map(city),
    all("cloister").length > 0 && CLOISTER,
    h("rect.rim", { width: SIZE, height: SIZE }),
  );
});

/** Where a follower stands on a tile, for a position such as `road:E`. */
export function standOf(segments, rotation, position) {
  const [feature, edge] = position.split(":");
  if (!edge) return [50, 50];
  const segment = segments
    .map((each) => rotated(each, rotation))
    .find((each) => each.feature === feature && each.edges.includes(edge));
  if (feature === "field") return farmOf(segment.edges);
  if (feature === "city") return turned(cityOf(segment).stand, cityOf(segment).turns);
  const [from, to] = segment.edges;
  return to ? [0, 1].map((axis) => (gate(from)[axis] + SIZE + gate(to)[axis]) / 4) : gate(from, 16);
}

/** The tiles that the region of a follower's place reaches. */
export function regionOf({ tiles, kinds }, { x, y, position }) {
  const [feature, edge] = position.split(":");
  if (!edge) return tiles.filter((tile) => Math.abs(tile.x - x) < 2 && Math.abs(tile.y - y) < 2);
  const reached = new Set();
  const crossed = new Set();
  const enter = (across, down, through) => {
    const tile = tiles.find((each) => each.x === across && each.y === down);
    if (!tile || crossed.has(`${across} ${down} ${through}`)) return;
    const { edges } = kinds[tile.kind]
      .map((each) => rotated(each, tile.rotation))
      .find((each) => each.feature === feature && each.edges.includes(through));
    reached.add(tile);
    for (const each of edges) crossed.add(`${across} ${down} ${each}`);
    for (const each of edges)
      enter(across + STEPS[each[0]][0], down + STEPS[each[0]][1], facing(each));
  };
  enter(x, y, edge);
  return [...reached];
}

/** The side or half-side of the next tile that meets this one: NNW meets SSW, and ENE meets WNW. */
const facing = (edge) => edge.replaceAll(edge[0], SIDES[(SIDES.indexOf(edge[0]) + 2) % 4]);

/** In a corner if the field has one, else in the middle of a side, else beside a half-side. */
function farmOf(edges) {
  const has = (index) => edges.includes(HALF_SIDES[index % 8]);
  const places = [
    { halves: [1, 2], point: [83, 17] },
    { halves: [0, 1], point: [50, 13] },
    { halves: [0], point: [29, 13] },
    { halves: [1], point: [71, 13] },
  ];
  for (const { halves, point } of places) {
    const turns = [0, 1, 2, 3].find((each) => halves.every((half) => has(half + 2 * each)));
    if (turns !== undefined) return turned(point, turns);
  }
}

/** It bears its seat's number as well as its colour. A farmer lies down. */
export function follower(seat, isFarmer = false) {
  return h(
    `g.follower.of-${seat}`,
    h("path", { d: FOLLOWER, transform: isFarmer && "rotate(90)" }),
    h("text", { y: isFarmer ? 4 : 6, x: isFarmer ? -1.5 : 0 }, seatNumber(seat)),
  );
}
