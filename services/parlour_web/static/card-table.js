// The card table: seats around a centre, with the viewer at the bottom.

import { face, row } from "parlour_web/cards.js";
import { h, range } from "parlour_web/dom.js";
import { clockTime, number, seatNumber, signed } from "parlour_web/words.js";

export const HURRY_SECONDS = 10;

/** Shorten a name, but keep the number that tells it apart from others of the same name. */
export function shortName(selector, name) {
  const [, start, end] = name.match(/^(.*?)( \d)?$/s);
  return h(selector, { title: name }, h("span", start), end);
}

/** A seat's name, score and clock. `tags` are short words, such as "Dealer". */
export function plate(scene, seat, { score, detail, tags = [], badge, faded = false } = {}) {
  const isActor = scene.actor === seat;
  const left = isActor ? scene.secondsLeft : null;
  const labels = [...tags, scene.absences[seat]].filter(Boolean).map((tag) => h("span.tag", tag));
  const figures = [
    score !== undefined && h("b.score", number(score)),
    detail && h("span.detail", detail),
  ];
  return h(
    "div.plate",
    { class: { acting: isActor, faded }, "data-seat": seat, "aria-current": isActor },
    badge ?? h("span.seat-number", { title: "Seat" }, seatNumber(seat)),
    h("div.who", shortName("bdi.name", scene.names[seat]), h("span.figures", figures)),
    left !== null &&
      h("span.clock", { class: { hurry: left < HURRY_SECONDS }, role: "timer" }, clockTime(left)),
    labels.length > 0 && h("div.tags", labels),
  );
}

/** The seats in the order of play, from the one at the bottom. */
function fromViewer(scene) {
  return range(scene.names.length).map((step) => ((scene.seat ?? 0) + step) % scene.names.length);
}

/** `seat(number)` draws a seat. `own` goes below the viewer's: the hand and the controls. */
export function cardTable(scene, { heading, seat, centre, own, clockwise = true }) {
  const [bottom, ...others] = fromViewer(scene);
  const flank = others.length < 2 ? 0 : Math.max(1, Math.round(others.length / 3.5));
  const place = (number) => h("div.seat", { key: number }, seat(number));
  const side = (name, seats) => h(`div.${name}`, seats.map(place));
  return h(
    "div.card-table",
    { class: { widdershins: !clockwise, crowded: others.length > 6 } },
    h("div.heading", heading),
    h(
      "div.others",
      side("first-side", others.slice(0, flank)),
      side("far-side", others.slice(flank, others.length - flank)),
      side("last-side", others.slice(others.length - flank)),
    ),
    h("div.centre", centre),
    h("div.near-side", place(bottom), own),
  );
}

/** A trick, given as [seat, card] in the order played. Each card lies towards its player. */
export function trick(scene, plays, { draw = face, clockwise = true } = {}) {
  const seats = fromViewer(scene);
  const lay = ([seat, card]) => {
    const angle = ((clockwise ? 2 : -2) * Math.PI * seats.indexOf(seat)) / seats.length;
    // Five on a ring would cover one another, so they lie in two rows.
    const down = seats.length > 4 ? Math.sign(Math.cos(angle)) : Math.cos(angle);
    const style = { "--x": (-Math.sin(angle)).toFixed(2), "--y": down.toFixed(2) };
    const player = shortName("bdi.by", scene.names[seat]);
    return h("div.laid", { key: card, style }, h("span.card", draw(card)), player);
  };
  return h("div.trick", { role: "group", "aria-label": "The trick" }, plays.map(lay));
}

/** What is shown in place of a trick until the next trick is led. */
export function lastTrick(scene, cards, winner, draw = face) {
  const caption = h("p", "Taken by ", h("b", h("bdi", scene.names[winner])));
  return h("div.trick.taken", cards.length > 0 && [row(cards, { draw }), caption]);
}

export function dealScores(names, title, points, ...remarks) {
  const line = (name, seat) => h("li", shortName("bdi", name), h("b", signed(points[seat])));
  return h("div.slate.bill", h("h3", title), remarks, h("ul", names.map(line)));
}

/** The scores of a game's last deal, to go under those of the game. */
export const lastDeal = (scores) => h("section.last-deal", h("h2", "The last deal"), scores);

/** A label and its value, for a heading. */
export const fact = (label, ...value) =>
  h("span.fact", { key: label }, h("small", label), h("b", value));
