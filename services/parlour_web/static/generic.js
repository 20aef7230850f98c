// The drawing of a game that has none: its view as text, and a control for each legal move.

import { moveButton, picker, sizer } from "parlour_web/choices.js";
import { h } from "parlour_web/dom.js";
import { plate } from "parlour_web/card-table.js";
import { spelled } from "parlour_web/words.js";

export function draw(scene) {
  return h(
    "div.plain",
    h(
      "div.plates",
      scene.names.map((_, seat) => plate(scene, seat, { score: scene.view.scores?.[seat] })),
    ),
    h("pre", scene.text),
    h(
      "div.actions",
      scene.legal.map((entry) => control(scene, entry)),
    ),
  );
}

function control(scene, entry) {
  if (typeof entry === "string") return moveButton(scene, entry, entry);
  if (entry.type === "amount") return sizer(scene, entry, spelled(entry.verb));
  const picking = picker(scene, entry);
  const toggle = (item) =>
    h(
      "button.preset",
      {
        "aria-pressed": picking.has(item),
        "data-choice": picking.offers(item),
        onclick: () => picking.toggle(item),
      },
      item,
    );
  return h(
    "div.actions",
    [...entry.fixed, ...entry.among].map(toggle),
    picking.button(spelled(entry.verb)),
  );
}
