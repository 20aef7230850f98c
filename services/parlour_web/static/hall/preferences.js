// How one likes to play, kept by the browser.

import { h } from "parlour_web/dom.js";
import { check, field, select } from "parlour_web/hall/parts.js";

const PACES = [
  ["900", "Slow"],
  ["500", "Steady"],
  ["200", "Brisk"],
  ["0", "At once"],
];

export const pace = () => Number(localStorage.pace ?? 500);
export const confirms = () => localStorage.confirms === "true";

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
