// Carcassonne in a browser.

import { Viewport, pointOf } from "parlour_carcassonne.page/zoom.js";
import { follower, picture, regionOf, SIZE, standOf } from "parlour_carcassonne.page/tiles.js";
import { moveButton } from "parlour_web/choices.js";
import { h } from "parlour_web/dom.js";
import { fact, plate } from "parlour_web/card-table.js";
import { capital } from "parlour_web/words.js";

const ROTATIONS = [0, 90, 180, 270];
const MARGIN = 1.15;
/** Pixels to a unit at which a follower's spot is as wide as a fingertip. */
const SPOT_SCALE = 1.8;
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
    .replace(/follower on (\w+)(:\w+)?/, "follower on a $1")
    .replace(/places \w+ at .*?°/, "places a tile")
    .replace(/draws tile \w+/, "draws a tile")
    .replace(/^Tile \w+ fits/, "The tile fits")
    .replace(/place for tile \w+/, "place for the tile");

export function describe(move) {
  const [verb, feature] = move.split(/[ :]/);
  if (verb === "tile") return "Place the tile there";
  return verb === "pass" ? "Place no follower" : `Put a follower on the ${feature}`;
}

export function draftOf(move) {
  const [verb, x, y, rotation] = move.split(" ");
  return verb === "tile" ? { square: `${x} ${y}`, rotation: Number(rotation) } : {};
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
  const viewport = (scene.memory.viewport ??= new Viewport(scene.redraw));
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
  const { draft } = scene;
  const offers = scene.legal
    .filter((move) => move.startsWith("tile "))
    .map((move) => move.split(" "));
  const squares = Map.groupBy(offers, ([, x, y]) => `${x} ${y}`);
  const rotations = () => squares.get(draft.square)?.map((words) => Number(words[3])) ?? ROTATIONS;
  const turnTo = (wanted) => {
    draft.rotation = rotations().find((rotation) => rotation >= wanted) ?? rotations()[0];
    scene.redraw();
  };
  const rotation = draft.rotation ?? 0;
  return {
    squares: [...squares.keys()],
    square: draft.square,
    rotation,
    canTurn: rotations().length > 1,
    turn: () => turnTo(rotation + 90),
    choose(square) {
      if (!squares.has(square)) return squares.size && scene.explain(`tile ${square} ${rotation}`);
      const isAgain = draft.square === square;
      draft.square = square;
      turnTo(isAgain ? rotation + 90 : rotation);
    },
  };
}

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
  const middle = { x: (last.x + 0.5) * SIZE, y: (last.y + 0.5) * SIZE };
  viewport.closeUp(claims(scene).length > 0 && middle, SPOT_SCALE);
  const square = (name) => {
    const isChosen = name === placing.square;
    const onkeydown = (press) => {
      if (press.key !== "Enter" && press.key !== " ") return;
      press.preventDefault();
      placing.choose(name);
    };
    const props = {
      key: name,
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
    const content = isChosen
      ? picture(view.kinds[view.drawn], placing.rotation)
      : h("path.plus", { d: "M50 38v24M38 50h24" });
    return h("g.square", props, content, squareOutline);
  };
  const spot = (move, index) => {
    const onclick = () => viewport.wasDragged || scene.play(move);
    const transform = stand({ ...last, position: move.split(" ")[1] });
    return h(
      "g.spot",
      { key: move, role: "button", transform, onclick, class: { chosen: scene.pending === move } },
      h("circle", { r: 12 }),
      h("text", { y: 5 }, index + 1),
    );
  };
  const onclick = (click) => {
    const { x, y } = pointOf(click.currentTarget, click);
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
    !lit && h("g.latest", { transform: onSquare(last.x, last.y) }, squareOutline),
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
  return h(
    "div.tray",
    fact("Tiles left", left),
    view.drawn &&
      h(
        "div.drawn",
        { role: "img", "aria-label": `Tile ${view.drawn}, turned ${placing.rotation}°` },
        picture(view.kinds[view.drawn], placing.rotation),
      ),
    h(
      "div.actions",
      placing.squares.length > 0 && [h("button.move", turning, "↻ Turn"), place],
      claims(scene).map(claim),
      scene.allows("pass") && moveButton(scene, "pass", "No follower", { primary: true }),
    ),
  );
}
