// No-limit hold'em in a browser.

import { BACK, face, row } from "parlour_web/cards.js";
import { moveButton, sizer, wholeMoves } from "parlour_web/choices.js";
import { h, range } from "parlour_web/dom.js";
import { cardTable, fact, plate } from "parlour_web/card-table.js";
import { capital, number, signed, spelled } from "parlour_web/words.js";

const BOARD = 5;
const POT_SHARES = { "½ pot": 1 / 2, "¾ pot": 3 / 4, Pot: 1 };

/** A hand history may leave a card unknown. */
const pokerFace = (card) => (card === "??" ? BACK : face(card.toUpperCase()));

export const about = {
  holdem: {
    title: "Hold’em",
    blurb: "No-limit Texas hold’em, for two to nine.",
    emblem: () => row(["As", "Ah"], { size: "large", draw: pokerFace }),
  },
};

export const retell = (says) =>
  says.replaceAll(/\b[2-9TJQKA][cdhs]\b/g, (card) => card.toUpperCase());

export const dwell = ({ type }) => ({ showed: 1.5, pot_won: 3 })[type];

export function draw(scene) {
  const { view } = scene;
  return cardTable(scene, {
    heading: [
      fact("Hand", `${view.number} of ${view.hands}`),
      fact(
        "Blinds",
        view.blinds
          .filter(Boolean)
          .sort((one, other) => one - other)
          .map(number)
          .join(" / "),
      ),
      scene.seat !== null && fact("Your total", signed(view.scores[scene.seat])),
    ],
    seat: (seat) => player(scene, seat),
    centre: [
      pots(view),
      h(
        "div.community",
        range(BOARD).map((at) =>
          h(
            "span.card",
            { key: view.board[at] ?? at },
            view.board[at] && pokerFace(view.board[at]),
          ),
        ),
      ),
    ],
    own: scene.seat !== null && h("div.actions.betting", controls(scene)),
  });
}

function player(scene, seat) {
  const { view } = scene;
  const status = view.statuses[seat];
  const isIn = status === "playing" || status === "all-in";
  const cards = view.holes[seat] ?? (isIn ? [null, null] : []);
  const said = status === "playing" ? view.last_moves[seat]?.split(" ")[0] : status;
  const size = seat === scene.seat ? "large" : view.holes[seat] ? "tiny" : "tiny.fanned";
  return [
    plate(scene, seat, {
      score: view.stacks[seat],
      detail: `total ${signed(view.scores[seat])}`,
      tags: [seat === view.button && "Button", said && spelled(said)],
      faded: !isIn,
    }),
    h(
      "div.stake",
      { class: { own: seat === scene.seat, folded: !isIn } },
      row(cards, { size, draw: pokerFace }),
      view.winnings[seat] > 0
        ? h("span.chips.won", `Wins ${number(view.winnings[seat])}`)
        : view.bets[seat] > 0 && h("span.chips", { title: "Bet" }, number(view.bets[seat])),
    ),
    view.descriptions[seat] && h("span.holding", capital(view.descriptions[seat])),
  ];
}

function pots(view) {
  const parts =
    view.pots.length > 1 &&
    view.pots.map(({ amount }, index) => `${index ? "side" : "main"} ${number(amount)}`).join(", ");
  return h(
    "div.pot",
    { class: { empty: view.pot === 0 } },
    h("span.chips", `Pot ${number(view.pot)}`),
    parts && h("small", parts),
  );
}

function controls(scene) {
  const { view } = scene;
  const raise = scene.legal.find((entry) => entry.type === "amount");
  const high = Math.max(...view.bets);
  const shares = Object.entries(POT_SHARES).map(([name, share]) => [
    name,
    high + Math.round(share * (view.pot + view.to_call)),
  ]);
  return [
    wholeMoves(scene).map((move) =>
      moveButton(scene, move, move === "call" ? `Call ${number(view.to_call)}` : spelled(move)),
    ),
    raise &&
      sizer(scene, raise, high ? "Raise to" : "Bet", [
        ["Min", raise.least],
        ...shares,
        ["All in", raise.most],
      ]),
  ];
}
