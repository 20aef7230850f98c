// Playing cards, drawn on a face of 100 by 140.

import { coachMarks } from "parlour_web/choices.js";
import { h, range, remembered } from "parlour_web/dom.js";

const SUITS = {
  C: [
    "clubs",
    "M50 4a21 21 0 0 0-16 35 22 22 0 1 0 11 34c-1 9-5 17-12 23h34c-7-6-11-14-12-23a22 22 0 1 0 11-34A21 21 0 0 0 50 4Z",
  ],
  D: ["diamonds", "M50 2Q66 28 88 50 66 72 50 98 34 72 12 50 34 28 50 2Z"],
  H: [
    "hearts",
    "M50 94C20 66 4 50 4 30 4 16 15 7 28 7c10 0 18 6 22 15 4-9 12-15 22-15 13 0 24 9 24 23 0 20-16 36-46 64Z",
  ],
  S: [
    "spades",
    "M50 3C24 28 6 42 6 60c0 12 9 20 20 20 8 0 15-4 19-10-1 11-5 19-12 26h34c-7-7-11-15-12-26 4 6 11 10 19 10 11 0 20-8 20-20C94 42 76 28 50 3Z",
  ],
};
const COURTS = {
  J: ["jack", "M14 14q20 0 36-12 16 12 36 12v34q0 34-36 50Q14 82 14 48Z", [50, 48]],
  C: [
    "knight",
    "M22 98q0-26 24-44-12 0-22 10-10 2-16-10Q22 36 30 18l-2-16 16 10q44 4 44 86Z",
    [60, 74],
  ],
  Q: [
    "queen",
    "M16 96 4 36a7 7 0 1 1 7 0l17 22 1-36a7 7 0 1 1 7 0l14 30 14-30a7 7 0 1 1 7 0l1 36 17-22a7 7 0 1 1 7 0L84 96Z",
    [50, 76],
  ],
  K: [
    "king",
    "M45 0h10v9h9v10h-9v15q16-12 30-6 22 14-3 48v20H18V76q-25-34-3-48 14-6 30 6V19h-9V9h9Z",
    [50, 66],
  ],
};
const RANK_NAMES = { A: "ace", 1: "ace", T: "10" };

export const suitName = (suit) => SUITS[suit][0];

/** A suit's sign, `size` wide, around a point. */
export function pip(suit, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return h("path.pip", { d: SUITS[suit][1], transform });
}

export function suitSign(suit) {
  const props = {
    viewBox: "0 0 100 100",
    role: "img",
    "aria-label": suitName(suit),
    class: { red: "DH".includes(suit) },
  };
  return h("svg.suit", props, pip(suit, 50, 50, 100));
}

/** A face for a game's own cards: `name` is read aloud, and `ink` is a class. */
export function blank(name, ink, ...marks) {
  const props = { viewBox: "0 0 100 140", role: "img", "aria-label": name };
  const paper = h("rect.paper", { x: 1, y: 1, width: 98, height: 138, rx: 9 });
  return h(`svg.face.${ink}`, props, paper, marks);
}

export function corner(label) {
  const squeezed = label.length > 1 && { textLength: 33, lengthAdjust: "spacingAndGlyphs" };
  return h("text.rank", { x: 21, y: 34, ...squeezed }, label);
}

/** The face of a card such as `10H` or `QS`. */
export const face = remembered((card) => {
  const [rank, suit] = [card.slice(0, -1), card.at(-1)];
  const name = `${COURTS[rank]?.[0] ?? RANK_NAMES[rank] ?? rank} of ${suitName(suit)}`;
  const picture = COURTS[rank] ? court(rank, suit) : pip(suit, 60, 98, 60);
  const ink = "DH".includes(suit) ? "red" : "black";
  return blank(name, ink, corner(rank.replace("T", "10")), pip(suit, 21, 54, 25), picture);
});

function court(rank, suit) {
  const [, d, [x, y]] = COURTS[rank];
  const transform = "translate(31 68) scale(.6)";
  return h("g.court", { transform }, h("path", { d }), pip(suit, x, y, 32));
}

export const BACK = blank(
  "a hidden card",
  "back",
  h("rect.ground", { x: 8, y: 8, width: 84, height: 124, rx: 5 }),
  range(3).map((ring) =>
    h("path.lattice", {
      d: `M50 ${22 + ring * 16}l${32 - ring * 11} ${48 - ring * 16} ${ring * 11 - 32} ${48 - ring * 16} ${ring * 11 - 32} ${ring * 16 - 48}Z`,
    }),
  ),
);

/** Cards that cannot be clicked. A null is a card that lies face down. */
export function row(cards, { size = "small", draw = face } = {}) {
  return h(
    `div.cards.${size}`,
    cards.map((card, index) => h("span.card", { key: card ?? index }, card ? draw(card) : BACK)),
  );
}

/** Another seat's hand: its cards if they are shown, and otherwise how many they are. */
export function held(cards, count, draw = face) {
  if (cards) return row(cards, { size: "tiny.fanned", draw });
  const backs = row(range(Math.min(count, 4)).fill(null), { size: "tiny.stacked" });
  return count > 0 && h("div.held", backs, h("span", { "aria-label": `${count} cards` }, count));
}

/**
 * One's own hand. A click plays a card, or asks why it may not be played, unless `picking`
 * (see `picker`) is gathering several.
 */
export function hand(
  scene,
  cards,
  { draw = face, long = false, picking = null, isAsked = picking || cards.some(scene.allows) } = {},
) {
  const button = (card) => {
    const isLegal = picking ? picking.offers(card) : scene.allows(card);
    const marks = coachMarks(scene, (move) => (picking ? move.split(" ") : [move]).includes(card));
    const isChosen = picking ? picking.has(card) : scene.pending === card;
    const isBarred = isAsked && !isLegal && !isChosen;
    const props = {
      key: card,
      class: { legal: isLegal, chosen: isChosen, barred: isBarred, ...marks },
      "data-card": card,
      "data-move": isLegal && !picking && card,
      "data-choice": isLegal,
      "data-repeats": Boolean(picking),
      "aria-pressed": isChosen,
      "aria-description": isAsked && !isLegal ? "not allowed now" : null,
      disabled: !isAsked,
      onclick: () =>
        picking ? picking.toggle(card) : isLegal ? scene.play(card) : scene.explain(card),
    };
    return h("button.card", props, draw(card));
  };
  const group = { role: "group", "aria-label": "Your hand", class: { long } };
  return h("div.cards.hand", group, cards.map(button));
}
