// How one likes to play, kept by the browser.

import { h } from "parlour_web/dom.js";
import { check, field, select } from "parlour_web/hall/parts.js";
import { capital } from "parlour_web/words.js";

const PACES = [
  ["900", "Slow"],
  ["500", "Steady"],
  ["200", "Brisk"],
  ["0", "At once"],
];

export const pace = () => Number(localStorage.pace ?? 500);
export const confirms = () => localStorage.confirms === "true";

export const level = () => localStorage.level ?? "normal";
export const practises = () => localStorage.practises === "true";

function storedSelect(label, key, choices, chosen) {
  const onchange = (event) => (localStorage[key] = event.target.value);
  return field(label, select({ onchange }, choices, chosen));
}

const storedCheck = (label, key, checked) =>
  check(label, { checked, onchange: (event) => (localStorage[key] = event.target.checked) });

/** The kind of table that the lobby's Play buttons open. */
export function opponents() {
  const levels = ["easy", "normal", "hard"].map((each) => [each, capital(each)]);
  return h(
    "div.opponents",
    storedSelect("Opponents", "level", levels, level()),
    storedCheck("Practise with hints, unrated", "practises", practises()),
  );
}

export function preferences(isPlayer) {
  return h(
    "details.panel",
    h("summary", "Preferences"),
    storedSelect("Show moves", "pace", PACES, String(pace())),
    isPlayer && storedCheck("Confirm before playing", "confirms", confirms()),
  );
}
