// Names, numbers and the server's sentences, as people read them.

import { h } from "parlour_web/dom.js";

const HOUSE = "parlour.";
const HOUSE_NAMES = {
  random: "Random bot",
  "heuristic-easy": "Easy bot",
  heuristic: "Normal bot",
  search: "Hard bot",
  operator: "The operator",
};
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const SEATS_OR_CARD =
  /\b([Ss]eat \d+|[Ss]eats \d+(?:(?:, | and )\d+)+|(?:10|[1-9TJCQKA])[CDHS]|\d\d?T|EXC)\b/;

export const isHouse = (player) => player.startsWith(HOUSE);
export const housePlayer = (bot) => HOUSE + bot;
export const shownName = (player) =>
  isHouse(player) ? (HOUSE_NAMES[player.slice(HOUSE.length)] ?? player.slice(HOUSE.length)) : player;
/** Programs count seats from 0, and people from 1. */
export const seatNumber = (seat) => Number(seat) + 1;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const spelled = (code) => capital(code.replaceAll(/[-_]/g, " "));
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
export const ordinal = (place) =>
  place + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(place)] ?? "th");
export const when = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const number = (value) => NUMBERS.format(value).replace("-", "−");

/** Each seat's name, or its entrant's in a tournament. Equal names get their seat's number. */
export function seatNames(players, entrants = []) {
  const names = players.map((player, seat) => entrants[seat] ?? shownName(player));
  return names.map((name, seat) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} ${seatNumber(seat)}`,
  );
}

export function clockTime(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** A sentence with names in place of seat numbers, and suits as their symbols. */
export function sentence(text, names) {
  const named = (part, index) =>
    index % 2 ? h("b", h("bdi", names[part] ?? `seat ${seatNumber(part)}`)) : part;
  return text.split(SEATS_OR_CARD).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.includes(" ") ? part.replace(/\w+ /, "").split(/(\d+)/).map(named) : cardName(part);
  });
}

function cardName(card) {
  const suit = card.at(-1);
  if (card === "EXC" || suit === "T")
    return h("span.card-name.trump", card === "EXC" ? "Excuse" : card);
  const rank = card.slice(0, -1).replace("T", "10");
  const red = "DH".includes(suit);
  return h("span.card-name", { class: { red } }, rank, SYMBOLS[suit], "\uFE0E");
}

export const fullSentence = (text) => capital(text) + (/[.?!]$/.test(text) ? "" : ".");
