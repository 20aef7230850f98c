// No-limit hold'em and pot-limit Omaha in a browser.

import { BACK, face, row } from "parlour_web/cards.js";
import { moveButton, sizer, wholeMoves } from "parlour_web/choices.js";
import { h, range } from "parlour_web/dom.js";
import { cardTable, fact, plate } from "parlour_web/card-table.js";
import { capital, number, signed, spelled } from "parlour_web/words.js";

const BOARD = 5;
const POT_SHARES = { "½ pot": 1 / 2, "¾ pot": 3 / 4, Pot: 1 };

/** A hand history may leave a card unknown. */
const pokerFace = (card) => (card === "??" ? BACK : face(card.toUpperCase()));

const RANKING =
  "From the top: straight flush, four of a kind, full house, flush, straight, three of a kind, two pair, a pair, and the highest card.";
const SCORING = "Your score is the chips that you win or lose over all the hands.";

const optionHelp = {
  hands: "How many are played.",
  stack: "Each seat’s chips, or a list by seat; at most 5,000 big blinds.",
  small_blind: "Less than the big blind.",
  big_blind: "Also the least bet.",
  ante: "What every seat puts in before a hand.",
  big_blind_ante: "What the big blind puts in for all, instead of an ante.",
  carry: "Stacks carry over from hand to hand, and whoever has none is out.",
};

export const about = {
  holdem: {
    title: "Hold’em",
    blurb: "No-limit Texas hold’em, for two to nine.",
    rules: [
      "Each player gets two cards face down. Five shared cards follow, three and one and one, with a round of betting before the first and after each. The best five of your seven cards make your hand.",
      RANKING,
      "Fold, check, call, or raise by at least the last bet or raise. You may always go all in, and then win from each other player only as much as you put in.",
      SCORING,
    ],
    optionHelp,
    emblem: () => row(["As", "Ah"], { size: "large", draw: pokerFace }),
  },
  omaha: {
    title: "Omaha",
    blurb: "Pot-limit Omaha, for two to nine.",
    rules: [
      "Each player gets four cards face down. Five shared cards follow, three and one and one, with a round of betting before the first and after each. Your hand is exactly two of your own cards with exactly three of the shared ones.",
      RANKING,
      "Fold, check, call, or raise by at least the last bet or raise, and at most the pot as it stands after your call. If you go all in, you win from each other player only as much as you put in.",
      SCORING,
    ],
    optionHelp,
    emblem: () => row(["As", "Ah", "Ks", "Kh"], { size: "large", draw: pokerFace }),
  },
};

export const retell = (says) =>
  says.replaceAll(/\b[2-9TJQKA][cdhs]\b/g, (card) => card.toUpperCase());

/** The events keep the evaluator's words. */
const tableWords = (description) =>
  description.replaceAll("Deuce", "Two").replaceAll("Trey", "Three");

export function describe(move, view) {
  const [verb, size] = move.split(" ");
  const stack = view.stacks[view.seat];
  const cost = verb === "call" ? view.to_call : size - view.bets[view.seat];
  if (cost >= stack) return `Go all in, with your last ${number(stack)}`;
  if (verb === "raise") return `${Math.max(...view.bets) ? "Raise to" : "Bet"} ${number(size)}`;
  return verb === "call" ? `Call ${number(cost)}` : spelled(verb);
}

export const sheetLabel = (view) => `Hand ${view.number}`;

export const dwell = ({ type }) => ({ showed: 1.5, pot_won: 3 })[type];

export function draw(scene) {
  const { view } = scene;
  const blinds = view.blinds.filter(Boolean).sort((one, other) => one - other);
  const boardCard = (at) =>
    h("span.card", { key: view.board[at] ?? at }, view.board[at] && pokerFace(view.board[at]));
  return cardTable(scene, {
    heading: [
      fact("Hand", `${view.number} of ${view.hands}`),
      fact("Blinds", blinds.map(number).join(" / ")),
      scene.seat !== null && fact("Your total", signed(view.scores[scene.seat])),
    ],
    seat: (seat) => player(scene, seat),
    centre: [pots(view), h("div.community", range(BOARD).map(boardCard))],
    own: scene.seat !== null && h("div.actions.betting", controls(scene)),
  });
}

function player(scene, seat) {
  const { view } = scene;
  const status = view.statuses[seat];
  const isIn = status === "playing" || status === "all-in";
  const cards = view.holes[seat] ?? (isIn ? range(view.hole_size).map(() => null) : []);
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
      { class: { own: seat === scene.seat, folded: !isIn, four: view.hole_size === 4 } },
      row(cards, { size, draw: pokerFace }),
      view.winnings[seat] > 0
        ? h("span.chips.won", `Wins ${number(view.winnings[seat])}`)
        : view.bets[seat] > 0 && h("span.chips", { title: "Bet" }, number(view.bets[seat])),
    ),
    view.descriptions[seat] && h("span.holding", capital(tableWords(view.descriptions[seat]))),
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
  const call = `${view.to_call < view.stacks[scene.seat] ? "Call" : "Call all in"} ${number(view.to_call)}`;
  const allIn = view.bets[scene.seat] + view.stacks[scene.seat];
  const presets = raise && [["Min", raise.least], ...shares, ["All in", allIn]];
  const label = high ? "Raise to" : "Bet";
  return [
    wholeMoves(scene).map((move) =>
      moveButton(scene, move, move === "call" ? call : spelled(move)),
    ),
    raise && sizer(scene, raise, label, presets, raise.most === allIn ? "All in for" : label),
  ];
}
