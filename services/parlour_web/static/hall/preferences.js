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

/** The kind of table that the lobby's Play buttons open. */
export function opponents() {
  const levels = ["easy", "normal", "hard"].map((each) => [each, capital(each)]);
  return h(
    "div.opponents",
    field(
      "Opponents",
      select({ onchange: (event) => (localStorage.level = event.target.value) }, levels, level()),
    ),
    check("Practise with hints, unrated", {
      checked: practises(),
      onchange: (event) => (localStorage.practises = event.target.checked),
    }),
  );
}

export function preferences(isPlayer) {
  return h(
    "details.panel",
    h("summary", "Preferences"),
    field(
      "Show moves",
      select(
        { onchange: (event) => (localStorage.pace = event.target.value) },
        PACES,
        String(pace()),
      ),
    ),
    isPlayer &&
      check("Confirm before playing", {
        checked: confirms(),
        onchange: (event) => (localStorage.confirms = event.target.checked),
      }),
  );
}
