// The drawing of a game that has none: its view as text, and a control for each legal move.

import { coachMarks, moveButton, picker, sizer } from "parlour_web/choices.js";
import { h } from "parlour_web/dom.js";
import { plate } from "parlour_web/card-table.js";
import { spelled } from "parlour_web/words.js";

export function draw(scene) {
  const player = (_, seat) => plate(scene, seat, { score: scene.view.scores?.[seat] });
  const plates = h("div.plates", scene.names.map(player));
  const controls = scene.legal.map((entry) => control(scene, entry));
  return h("div.plain", plates, h("pre", scene.text), h("div.actions", controls));
}

function control(scene, entry) {
  if (typeof entry === "string") return moveButton(scene, entry, entry);
  if (entry.type === "amount") return sizer(scene, entry, spelled(entry.verb));
  const picking = picker(scene, entry);
  const toggle = (item) => {
    const props = {
      class: coachMarks(scene, (move) => move.split(" ").includes(item)),
      "aria-pressed": picking.has(item),
      "data-choice": picking.offers(item),
    };
    return h("button.preset", { ...props, onclick: () => picking.toggle(item) }, item);
  };
  const toggles = [...entry.fixed, ...entry.among].map(toggle);
  return h("div.actions", toggles, picking.button(spelled(entry.verb)));
}
