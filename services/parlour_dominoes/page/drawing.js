// Guillotine and Dominoes in a browser.

import { hand, held, row, suitName, suitSign } from "parlour_web/cards.js";
import { coachMarks, moveButton } from "parlour_web/choices.js";
import { h } from "parlour_web/dom.js";
import {
  cardTable,
  dealScores,
  fact,
  lastDeal,
  lastTrick,
  plate,
  trick,
} from "parlour_web/card-table.js";
import { capital, sentence, signed } from "parlour_web/words.js";

const CONTRACTS = {
  parliament: "Each trick −5, KH −10",
  spades: "Each spade +5, KH −10",
  queens: "Each queen +10, KH −10",
  royalty: "KH +20, QS +10",
  dominoes: "First out −30, second −10",
  guillotine: "Spades +5, queens and KH +10, first and last trick +5",
};
const RANKS_DOWNWARDS = ["A", "K", "Q", "J", "10", "9", "8", "7"];
const DOMINOES_RULE =
  "In Dominoes the first card sets the spinner, the rank at which every suit begins. Then play the spinner of another suit, or a card one rank above or below one that is down; pass only if you cannot. After an ace you may play on, unless the table has no Ace run. The first out scores −30, and the second −10.";

const ACE_RUN_HELP = "Whether a player may play on after an ace, in Dominoes.";

export const about = {
  guillotine: {
    title: "Guillotine",
    blurb: "Six contracts, twenty-four deals. Points are bad.",
    rules: [
      "Four players hold eight cards each, from 7 to ace. The dealer picks a contract, and each player picks each of the six once. The lowest total wins.",
      "In the five contracts with tricks, follow suit if you can. There are no trumps, and the cards rank ace, 10, king, queen, jack, 9, 8, 7.",
      ...Object.entries(CONTRACTS).map(([name, stakes]) => `${capital(name)}: ${stakes}.`),
      DOMINOES_RULE,
    ],
    optionHelp: { ace_run: ACE_RUN_HELP },
    emblem: () => row(["QS", "KH", "AS"], { size: "large" }),
  },
  dominoes: {
    title: "Dominoes",
    blurb: "Build the suits out from the spinner, and go out first.",
    rules: [
      "Four players hold eight cards each, from 7 to ace. The lowest total wins.",
      DOMINOES_RULE,
    ],
    optionHelp: {
      deals: "How many deals make a game.",
      ace_run: ACE_RUN_HELP,
    },
    emblem: () => row(["8D", "9D", "10D"], { size: "large" }),
  },
};

export const dwell = ({ type }) => ({ deal_scored: 4 })[type];

export const describe = (move) =>
  move === "pass" ? "Pass" : move in CONTRACTS ? `Pick ${capital(move)}` : `Play ${move}`;

export const sheetLabel = ({ deal, contract, dominoes_only }) =>
  dominoes_only || !contract ? `Deal ${deal}` : `${deal}. ${capital(contract)}`;

export const summary = ({ deal, deals, points }, names) =>
  deals > 1 && lastDeal(dealScores(names, `Deal ${deal}`, points));

export function draw(scene) {
  const { view } = scene;
  return cardTable(scene, {
    heading: [
      fact("Deal", `${view.deal} of ${view.deals}`),
      view.contract &&
        fact(capital(view.contract), h("span.stakes", sentence(CONTRACTS[view.contract], []))),
    ],
    seat: (seat) => [
      plate(scene, seat, {
        score: view.scores[seat],
        detail: view.points[seat] !== 0 && `${signed(view.points[seat])} this deal`,
        tags: [
          seat === view.dealer && "Dealer",
          view.contract === "dominoes" && view.hand_sizes[seat] === 0 && "Out",
        ],
      }),
      seat !== scene.seat && held(view.hands[seat], view.hand_sizes[seat]),
    ],
    centre: centre(scene),
    own:
      scene.seat !== null &&
      hand(scene, view.hands[scene.seat] ?? [], {
        isAsked: view.contract && scene.legal.length > 0,
      }),
  });
}

function centre(scene) {
  if (scene.event.type === "deal_scored")
    return dealScores(scene.names, `Deal ${scene.view.deal}`, scene.view.points);
  if (scene.view.contract === null) return contracts(scene);
  return scene.view.contract === "dominoes" ? columns(scene) : tricks(scene);
}

function contracts(scene) {
  const { used, dealer } = scene.view;
  const choice = ([name, stakes]) => {
    const title = used[dealer].includes(name)
      ? h("s", { "aria-label": `${name}, used` }, capital(name))
      : h("span", capital(name));
    return moveButton(scene, name, [title, h("small", sentence(stakes, []))]);
  };
  const choices = Object.entries(CONTRACTS).map(choice);
  return h("div.contracts", { role: "group", "aria-label": "Contracts" }, choices);
}

function tricks(scene) {
  const { view } = scene;
  const seats = scene.names.length;
  const leader = view.actor - view.trick.length + seats;
  const plays = view.trick.map((card, index) => [(leader + index) % seats, card]);
  return plays.length ? trick(scene, plays) : lastTrick(scene, view.last_trick, view.actor);
}

function columns(scene) {
  const { view } = scene;
  const cell = (suit, rank) => {
    const card = rank + suit;
    const isDown = view.columns[suit].includes(card);
    const marks = {
      down: isDown,
      red: "DH".includes(suit),
      spinner: rank === view.spinner,
      open: view.spinner && scene.allows(card),
      latest: card === view.played.at(-1),
      ...coachMarks(scene, (move) => move === card),
    };
    const press = marks.open && { role: "button", onclick: () => scene.play(card) };
    const label = isDown ? [rank, suitSign(suit)] : h("span", { "aria-hidden": true }, rank);
    return h("div.cell", { class: marks, ...press }, label);
  };
  const column = (suit) =>
    h(
      "div.column",
      { role: "group", "aria-label": suitName(suit) },
      h("div.sign", suitSign(suit)),
      RANKS_DOWNWARDS.map((rank) => cell(suit, rank)),
    );
  return h(
    "div.dominoes",
    h("div.columns", Object.keys(view.columns).map(column)),
    h(
      "div.aside",
      fact("Spinner", view.spinner ?? "To come"),
      !view.ace_run && fact("Ace run", "Off"),
      view.in_run && h("span.tag", "Ace run"),
      scene.allows("pass") && moveButton(scene, "pass", "Pass", { primary: true }),
    ),
  );
}
