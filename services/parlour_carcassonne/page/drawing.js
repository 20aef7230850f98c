// Carcassonne in a browser.

import { Viewport } from "parlour_carcassonne.page/zoom.js";
import { follower, picture, regionOf, SIZE, standOf } from "parlour_carcassonne.page/tiles.js";
import { coachMarks, moveButton } from "parlour_web/choices.js";
import { h } from "parlour_web/dom.js";
import { fact, plate } from "parlour_web/card-table.js";
import { capital } from "parlour_web/words.js";

const ROTATIONS = [0, 90, 180, 270];
const MARGIN = 1.15;
/** Pixels to a unit at which a follower's spot is as wide as a fingertip. */
const SPOT_SCALE = 1.8;
/** Pixels to a unit at which the roads and walls of a tile are plain to see. */
const TILE_SCALE = 0.4;
const FEATURES = { road: "Roads", city: "Cities", cloister: "Cloisters", field: "Fields" };
const PANS = {
  ArrowLeft: [-SIZE, 0],
  ArrowRight: [SIZE, 0],
  ArrowUp: [0, -SIZE],
  ArrowDown: [0, SIZE],
};
/** The sign, the label and the key of each button. */
const ZOOMS = [
  ["+", "Zoom in", "+"],
  ["−", "Zoom out", "-"],
  ["▣", "Show the whole board", "0"],
];
const EMBLEM = [
  [
    { feature: "city", edges: ["N", "E"], pennant: true },
    { feature: "road", edges: ["S", "W"] },
  ],
  [
    { feature: "city", edges: ["W"] },
    { feature: "road", edges: ["E", "S"] },
  ],
].map((segments) => picture(segments, 0));

export const about = {
  carcassonne: {
    title: "Carcassonne",
    blurb: "Lay tiles, and claim cities, roads and farms.",
    rules: [
      "On your turn, lay the tile that you drew beside another, so that roads, cities and fields match on every side. You may then put one of your seven followers on it, on a road, city, cloister or field that has no follower yet.",
      "A completed road scores 1 a tile, a completed city 2 a tile and 2 a pennant, and a surrounded cloister 9. The points go to whoever has the most followers there, in full to each if they tie, and the followers come home.",
      "When the tiles run out, unfinished roads, cities and cloisters score 1 a tile and 1 a pennant, and a field scores 3 for each completed city that it borders. The highest total wins.",
    ],
    optionHelp: { farmers: "Followers may lie in fields, which score at the end." },
    emblem: () => h("div.land", EMBLEM),
  },
};

/** The page shows tiles and squares, so it does without their codes. */
export const retell = (says) =>
  says
    .replace(/puts a follower on (\w+)(:\w+)?/, "puts a follower on a $1")
    .replace(/places \w+ at .*?°/, "places a tile")
    .replace(/draws tile \w+/, "draws a tile")
    .replace(/\b([Tt])ile [A-X]\b/, "$1he tile");

export function describe(move) {
  const [verb, feature] = move.split(/[ :]/);
  if (verb === "tile") return "Place the tile as shown";
  return verb === "pass" ? "Place no follower" : `Put a follower on the ${feature}`;
}

/** The square and the rotation of a move that places a tile. */
function placeOf(move) {
  const [verb, x, y, rotation] = move?.split(" ") ?? [];
  return verb === "tile" ? { square: `${x} ${y}`, rotation: Number(rotation) } : null;
}

export const sheetLabel = (_, { type, feature }) =>
  feature ? capital(feature) : type === "game_scored" ? "The end" : "Ejection";

export function summary(view, names) {
  const features = Object.keys(FEATURES).filter((feature) => view.farmers || feature !== "field");
  const points = (seat) => features.map((each) => h("td.figure", view.by_feature[seat][each]));
  const line = (name, seat) => h("tr", h("td", h("bdi", name)), points(seat));
  const headings = features.map((feature) => h("th.figure", FEATURES[feature]));
  return h(
    "table.by-feature",
    { "aria-label": "Points by feature" },
    h("thead", h("tr", h("td"), headings)),
    h("tbody", names.map(line)),
  );
}

export const dwell = ({ type }) => ({ region_completed: 3, region_counted: 2 })[type];

export function draw(scene) {
  const { view } = scene;
  const viewport = (scene.memory.viewport ??= new Viewport(scene.repaint));
  const placing = placement(scene);
  const keys = {
    r: placing.turn,
    "+": () => viewport.zoom(1.3),
    "-": () => viewport.zoom(1 / 1.3),
    0: () => viewport.fit(),
  };
  // On the window, so that the keys work wherever the last click left the focus.
  window.onkeydown = (event) => {
    const pan = event.shiftKey && PANS[event.key];
    const action = pan ? () => viewport.pan(...pan) : keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.target.matches("input[name], select"))
      return;
    event.preventDefault();
    action();
  };
  const zoomButton = ([sign, label, key]) => {
    const props = { "aria-label": label, title: `${label} (${key})`, "data-repeats": true };
    return h("button.icon", { ...props, onclick: keys[key] }, sign);
  };
  const player = (_, seat) => {
    const badge = h("svg.badge", { viewBox: "-15 -15 30 30" }, follower(seat));
    return plate(scene, seat, {
      score: view.scores[seat],
      detail: `${view.supplies[seat]} left`,
      badge,
      faded: view.withdrawn.includes(seat),
    });
  };
  return h(
    "div.carcassonne",
    h("div.plates", scene.names.map(player)),
    h("div.map", board(scene, viewport, placing), h("div.zoom", ZOOMS.map(zoomButton))),
    tray(scene, placing),
  );
}

/** The drawn tile on its way to the board: a square is chosen, and then one of its rotations. */
function placement(scene) {
  const offers = scene.legal.map(placeOf).filter(Boolean);
  const squares = Map.groupBy(offers, ({ square }) => square);
  const rotationsOn = (square) => squares.get(square)?.map((each) => each.rotation) ?? ROTATIONS;
  const { square, rotation = 0 } = placeOf(scene.proposed) ?? scene.draft;
  const set = (to, wanted) => {
    const turned = rotationsOn(to).find((each) => each >= wanted) ?? rotationsOn(to)[0];
    Object.assign(scene.draft, { square: to, rotation: turned });
    scene.redraw();
  };
  const reviewed = [placeOf(scene.played)?.square, square];
  return {
    squares: [...squares.keys()].filter((each) => !scene.played || reviewed.includes(each)),
    square,
    rotation,
    canTurn: rotationsOn(square).length > 1,
    turn: () => set(square, rotation + 90),
    choose(to) {
      if (squares.has(to)) set(to, to === square ? rotation + 90 : rotation);
      else if (squares.size) scene.explain(`tile ${to} ${rotation}`);
    },
  };
}

/** The squares that the player must see closely now, and at what scale. */
function focusOf(scene, placing) {
  const { x, y } = scene.view.tiles.at(-1);
  if (claims(scene).length > 0) return { area: areaOf([`${x} ${y}`]), scale: SPOT_SCALE };
  if (!placing.square) return null;
  return { area: areaOf(scene.played ? placing.squares : [placing.square]), scale: TILE_SCALE };
}

function areaOf(squares) {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const places = squares.map((square) => square.split(" ")[axis] * SIZE);
    return [Math.min(...places), Math.max(...places) - Math.min(...places) + SIZE];
  });
  return { x, y, width, height };
}

/** The coach's star, and the cross of the move that was played, each in its corner. */
const signs = ({ proposed, played }, [left, right], y) => [
  played && h("text.sign.of-player", { x: right, y }, "✕"),
  proposed && h("text.sign.of-coach", { x: left, y }, "★"),
];

const claims = (scene) => scene.legal.filter((move) => move.startsWith("follower "));
const onSquare = (x, y, [across, down] = [0, 0]) =>
  `translate(${x * SIZE + across} ${y * SIZE + down})`;
const squareOutline = h("rect.outline", { x: 3, y: 3, width: SIZE - 6, height: SIZE - 6, rx: 6 });

function board(scene, viewport, placing) {
  const { view, event } = scene;
  const last = view.tiles.at(-1);
  const stand = ({ x, y, position }) => {
    const tile = view.tiles.find((each) => each.x === x && each.y === y);
    return onSquare(x, y, standOf(view.kinds[tile.kind], tile.rotation, position));
  };
  const lit = event.points !== undefined && regionOf(view, event.followers[0]);
  const tile = (laid) => {
    const { kind, x, y, rotation } = laid;
    const props = {
      key: `${x} ${y}`,
      transform: onSquare(x, y),
      class: { dimmed: lit && !lit.includes(laid) },
    };
    return h("g", props, picture(view.kinds[kind], rotation));
  };
  viewport.closeUp(focusOf(scene, placing));
  const square = (name) => {
    const isChosen = name === placing.square;
    const marks = coachMarks(scene, (move) => placeOf(move)?.square === name);
    const laid = isChosen ? placing : marks.played && placeOf(scene.played);
    const onkeydown = (press) => {
      if (press.key !== "Enter" && press.key !== " ") return;
      press.preventDefault();
      placing.choose(name);
    };
    const props = {
      key: name,
      class: marks,
      transform: onSquare(...name.split(" ")),
      "data-square": name,
      "data-choice": true,
      "data-repeats": true,
      "aria-pressed": isChosen,
      role: "button",
      tabindex: 0,
      "aria-label": `Square ${name}`,
      onkeydown,
    };
    const content = laid
      ? picture(view.kinds[view.drawn], laid.rotation)
      : h("path.plus", { d: "M50 38v24M38 50h24" });
    return h("g.square", props, content, squareOutline, signs(marks, [16, 84], 32));
  };
  const spot = (move, index) => {
    const onclick = () => viewport.wasDragged || scene.play(move);
    const transform = stand({ ...last, position: move.split(" ")[1] });
    const marks = { ...coachMarks(scene, (each) => each === move), chosen: scene.pending === move };
    return h(
      "g.spot",
      { key: move, role: "button", transform, onclick, class: marks },
      h("circle", { r: 12 }),
      h("text", { y: 5 }, index + 1),
      signs(marks, [-11, 11], -7),
    );
  };
  const onclick = () => {
    const { x, y } = viewport.pressed;
    if (!viewport.wasDragged) placing.choose(`${Math.floor(x / SIZE)} ${Math.floor(y / SIZE)}`);
  };
  const standing = (claim) => {
    const isFarmer = claim.position.startsWith("field");
    return h("g", { transform: `${stand(claim)} scale(1.3)` }, follower(claim.seat, isFarmer));
  };
  const gain = (claim) =>
    event.seats.includes(claim.seat) &&
    h("text.gain", { transform: stand(claim), y: -12 }, `+${event.points}`);
  return h(
    "svg.board",
    {
      ...viewport.props(extent(view.tiles)),
      onclick,
      role: "group",
      tabindex: 0,
      "aria-label": `The board, with ${view.tiles.length} tiles`,
    },
    h("g.tiles", view.tiles.map(tile)),
    !lit && !placeOf(scene.proposed) && h("g.latest", { transform: onSquare(last.x, last.y) }, squareOutline),
    h("g.followers", view.followers.map(standing)),
    h("g.offers", placing.squares.map(square), claims(scene).map(spot)),
    event.points !== undefined && event.followers.map(gain),
  );
}

function extent(tiles) {
  const [[x, width], [y, height]] = ["x", "y"].map((axis) => {
    const places = tiles.map((tile) => tile[axis]);
    const length = Math.max(5, Math.max(...places) - Math.min(...places) + 1 + 2 * MARGIN);
    return [((Math.min(...places) + Math.max(...places) + 1 - length) / 2) * SIZE, length * SIZE];
  });
  return { x, y, width, height };
}

function tray(scene, placing) {
  const { view } = scene;
  const left = Object.values(view.remaining).reduce((sum, count) => sum + count);
  const claim = (move, index) =>
    moveButton(scene, move, [h("span.spot-number", index + 1), capital(move.split(/[ :]/)[1])]);
  const turning = {
    key: "turn",
    onclick: placing.turn,
    disabled: !placing.canTurn,
    title: "Turn the tile (R)",
    "data-repeats": true,
  };
  const place = placing.square
    ? moveButton(scene, `tile ${placing.square} ${placing.rotation}`, "Place", { primary: true })
    : "Choose a square";
  const drawn = (rotation, marks) => {
    const props = { role: "img", "aria-label": `The tile, turned ${rotation}°`, class: marks };
    return h("div.drawn", props, picture(view.kinds[view.drawn], rotation));
  };
  const played = placeOf(scene.played);
  return h(
    "div.tray",
    fact("Tiles left", left),
    view.drawn && drawn(placing.rotation, { proposed: scene.proposed }),
    played && drawn(played.rotation, { played: true }),
    h(
      "div.actions",
      placing.squares.length > 0 && !played && [h("button.move", turning, "↻ Turn"), place],
      claims(scene).map(claim),
      scene.allows("pass") && moveButton(scene, "pass", "No follower", { primary: true }),
    ),
  );
}
