// French Tarot in a browser.

import { blank, corner, face, hand, held, row } from "parlour_web/cards.js";
import { itemsOf, moveButton, picker, wholeMoves } from "parlour_web/choices.js";
import { h, range, remembered } from "parlour_web/dom.js";
import {
  cardTable,
  dealScores,
  fact,
  lastDeal,
  lastTrick,
  plate,
  trick,
} from "parlour_web/card-table.js";
import { number, plural, sentence, spelled } from "parlour_web/words.js";

const BIDS = ["pass", "prise", "garde", "garde-sans", "garde-contre"];
const ITEMS = {
  contract: "Contract",
  petit_au_bout: "Petit au bout",
  handfuls: "Handfuls",
  slam: "Slam",
};
const DECLARATIONS = {
  slam: "Announce a slam",
  "no-slam": "Announce no slam",
  "no-handful": "Show no handful",
};
const OUDLERS = ["1T", "21T"];
const STAR = "M0-10 2.9-3.6 9.5-3.1 4.6 1.6 5.9 8.1 0 4.8-5.9 8.1-4.6 1.6-9.5-3.1-2.9-3.6Z";

const star = (x, y, size) =>
  h("path.star", { d: STAR, transform: `translate(${x} ${y}) scale(${size / 20})` });

/** A trump is its number in a sunburst, and the Excuse a lute. The three oudlers bear a star. */
const tarotFace = remembered((card) => {
  if (card === "EXC") {
    const lute = h(
      "g",
      { transform: "translate(60 98) rotate(28)" },
      h("path", { d: "M-6-56h12l-2 34C34-2 26 30 0 30S-34-2-4-22Z" }),
      h("circle.hollow", { r: 7, cy: 2 }),
      h("path.string", { d: "M0-48V19M-8 19H8" }),
    );
    return blank("the Excuse", "trump", corner("EX"), star(21, 54, 27), lute);
  }
  if (!card.endsWith("T")) return face(card);
  const rank = card.slice(0, -1);
  const rays = range(16).map((ray) =>
    h("path.ray", { d: "M-4-24 0-34 4-24Z", transform: `rotate(${ray * 22.5})` }),
  );
  const disc = [h("circle", { r: 23 }), h("text.numeral", { y: 9 }, rank)];
  const sun = h("g", { transform: "translate(58 100)" }, rays, disc);
  const mark = OUDLERS.includes(card)
    ? star(21, 54, 27)
    : h("path", { d: "M11 44h20v6h-7v16h-6V50h-7Z" });
  return blank(`trump ${rank}`, "trump", corner(rank), mark, sun);
});

export const about = {
  tarot: {
    title: "Tarot",
    blurb: "French Tarot: bid, take the dog, and guard the Petit.",
    rules: [
      "The highest bidder, the taker, plays against the others. At five the taker calls a king, whose holder is a secret partner; if it is in the dog or the taker’s own hand, the taker is alone.",
      "With a prise or a garde, the taker picks up the dog and discards as many cards: never a king or an oudler, and a trump only if nothing else is left. With a garde sans the dog counts for the taker unseen, and with a garde contre for the defence.",
      "Follow suit. If you cannot, play a trump, and a higher one than any in the trick if you can. The Excuse may be played at any time, and wins no trick.",
      "Kings and the three oudlers (1T, 21T and the EXC) count 4½, queens 3½, knights 2½, jacks 1½, and the rest ½. The taker needs 56 points with no oudler, 51 with one, 41 with two and 36 with three.",
      "A deal is worth 25 plus the margin, times 1 for a prise, 2 for a garde, 4 for a garde sans and 6 for a garde contre. Winning the 1T in the last trick is worth 10, times the same. A handful of trumps that is shown adds 20, 30 or 40 for the side that wins. A slam is worth 400 if announced and 200 if not, and costs 200 if announced and missed.",
    ],
    optionHelp: {
      deals: "If left empty, one for each player.",
      redeal: "When everyone passes, deal again instead of counting the deal.",
      with_call: "The taker calls a king to find a partner.",
      lead_called_suit: "The first lead may be in the called suit.",
      split: "The federation gives the taker twice the partner’s share.",
      deal: "Set the first deal: each hand and then the dog, between slashes. Unrated.",
      taker: "The seat that plays a garde in every deal. Unrated.",
      call: "The card that is called in every deal, such as KH. Unrated.",
    },
    optionLabel: { deal: "Preset cards", taker: "Preset taker", call: "Preset call" },
    optionPlayers: { with_call: [5], lead_called_suit: [5], split: [5], call: [5] },
    seatOptions: ["taker"],
    emblem: () => row(["CH", "21T", "EXC"], { size: "large", draw: tarotFace }),
  },
};

export const retell = (says) => says.replace(/no-(slam|handful)/, "no $1");

export function describe(move) {
  const [verb] = move.split(" ");
  if (verb === "pass") return "Pass";
  if (BIDS.includes(verb)) return `Bid ${verb.replace("-", " ")}`;
  if (verb === "handful") return move.replace(verb, "Show a handful of");
  return DECLARATIONS[verb] ?? (verb === move ? `Play ${move}` : spelled(move));
}

export const summary = ({ reckoning }, names) => reckoning && lastDeal(bill(names, reckoning));

export function dwell({ type, move = "" }) {
  if (move.startsWith("no-")) return 0.3;
  return move.startsWith("handful") ? 5 : { deal_scored: 9, deal_voided: 4, dog_shown: 5 }[type];
}

export function draw(scene) {
  const { view } = scene;
  const picks = scene.legal.filter((entry) => entry.type === "pick");
  const pick = picks.find((each) => itemsOf(each, scene.proposed)) ?? picks[scene.draft.pick ?? 0];
  const picking = pick && picker(scene, pick);
  const actions = [
    choices(scene),
    picking?.button(pick.verb === "discard" ? "Discard" : "Show a handful"),
  ];
  return cardTable(scene, {
    clockwise: false,
    heading: heading(view),
    seat: (seat) => [
      plate(scene, seat, {
        score: view.scores[seat],
        detail: progress(view, seat),
        tags: roles(view, seat),
      }),
      seat !== scene.seat && held(view.hands[seat], view.hand_sizes[seat], tarotFace),
    ],
    centre: [centre(scene), picks.length > 1 && sizes(scene, picks, pick), h("div.actions", actions)],
    own:
      scene.seat !== null &&
      hand(scene, view.hands[scene.seat] ?? [], { draw: tarotFace, long: true, picking }),
  });
}

function heading(view) {
  const cards = (label, list) =>
    list?.length > 0 && fact(label, h("span.listed", sentence(list.join(" "), [])));
  return [
    fact("Deal", `${view.deal} of ${view.deals}`),
    view.contract &&
      fact(view.step === "bids" ? "Highest bid" : "Contract", spelled(view.contract)),
    cards("Called", view.called && [view.called]),
    view.step !== "discard" && cards("Dog", view.dog),
    cards("Discard", view.discard),
  ];
}

function progress(view, seat) {
  if (view.step === "bids") return view.bids[seat] && spelled(view.bids[seat]);
  const won = view.tricks.filter(({ winner }) => winner === seat).length;
  return won > 0 && plural(won, "trick");
}

function roles(view, seat) {
  const isTaker = view.step !== "bids" && seat === view.taker;
  const taker = view.alone && view.called ? "Alone" : "Taker";
  return [
    isTaker ? taker : seat === view.partner ? "Partner" : seat === view.dealer && "Dealer",
    seat === view.slam && "Slam",
  ];
}

function centre(scene) {
  const { view, event } = scene;
  const labelled = (label, cards) => {
    const size = cards.length > 6 ? "small.fanned" : "small";
    return h("div.exhibit", row(cards, { size, draw: tarotFace }), h("p", label));
  };
  if (event.type === "deal_scored") return bill(scene.names, view.reckoning);
  if (event.type === "deal_voided")
    return event.hand.length
      ? labelled("Petit sec: the deal is void", event.hand)
      : h("h3", "All pass");
  if (view.tricks.length === 0 && view.step !== "tricks" && view.step !== "handful") {
    return labelled("The dog", view.dog ?? range(view.dog_size).map(() => null));
  }
  const handful = (cards, seat) =>
    cards.length > 0 && labelled(["Handful of ", h("bdi", scene.names[seat])], cards);
  const handfuls = view.tricks.length === 0 && view.handfuls.map(handful);
  const last = view.tricks.at(-1);
  if (!view.trick && last) return lastTrick(scene, last.cards, last.winner, tarotFace);
  const seatOf = (index) => (view.trick.leader + index) % view.players;
  const plays = view.trick?.cards.map((card, index) => [seatOf(index), card]);
  return [handfuls, plays && trick(scene, plays, { draw: tarotFace, clockwise: false })];
}

function choices(scene) {
  const { step } = scene.view;
  if (scene.legal.length === 0 || step === "tricks") return null;
  if (step === "bids") return BIDS.map((bid) => moveButton(scene, bid));
  const label = (move) => {
    if (step === "call") return h("span", sentence(spelled(move), []));
    return move === "slam" ? DECLARATIONS.slam : spelled(move);
  };
  const isPrimary = (move) => move.startsWith("no-") && scene.legal.every((entry) => !entry.type);
  const button = (move) => moveButton(scene, move, label(move), { primary: isPrimary(move) });
  return wholeMoves(scene).map(button);
}

/** With enough trumps, a player may show a handful of more than one size. */
function sizes(scene, picks, chosen) {
  const size = (pick, index) => {
    const onclick = () => {
      scene.draft.pick = index;
      scene.redraw();
    };
    const props = { "aria-pressed": pick === chosen, onclick };
    return h("button.preset", props, `${pick.count + pick.fixed.length} trumps`);
  };
  return h("div.presets", picks.map(size));
}

function bill(names, { outcome, bill, points }) {
  const items = Object.entries(ITEMS).filter(([item]) => bill[item] !== 0);
  const title = `${spelled(outcome.contract)} ${bill.made ? "made" : "down"} by ${bill.margin}`;
  const target = `${bill.target} needed with ${plural(outcome.oudlers, "oudler")}`;
  const count = `${number(outcome.points)} points, of ${target}`;
  const gain = ([item, label]) =>
    `${label}: ${Math.abs(bill[item])} to the ${bill[item] > 0 ? "attack" : "defence"}`;
  const note = h("p.note", count, h("br"), items.map(gain).join(" · "));
  return dealScores(names, title, points, note);
}
