// The controls for the three shapes of a legal move.

import { h } from "parlour_web/dom.js";
import { number, spelled } from "parlour_web/words.js";

export const wholeMoves = (scene) => scene.legal.filter((entry) => typeof entry === "string");

export function moveButton(scene, move, label = spelled(move), { primary = false } = {}) {
  const props = {
    key: move,
    class: { primary, chosen: scene.pending === move },
    "data-move": scene.allows(move) && move,
    "data-choice": scene.allows(move),
    disabled: !scene.allows(move),
    onclick: () => scene.play(move),
  };
  return h("button.move", props, label);
}

/** The cards gathered so far for a legal move of the shape `pick`. */
export function picker(scene, pick) {
  const chosen = (scene.draft[JSON.stringify(pick)] ??= new Set());
  const total = pick.count + pick.fixed.length;
  const move = () => [pick.verb, ...pick.fixed, ...chosen].join(" ");
  return {
    offers: (card) => pick.among.includes(card),
    has: (card) => chosen.has(card) || pick.fixed.includes(card),
    toggle(card) {
      if (pick.fixed.includes(card)) return scene.object(`${card} has to be one of them.`);
      const withIt = [...pick.fixed, ...pick.among.slice(0, pick.count)].with(-1, card);
      // The other cards of that move are made up, so only the rule is worth showing.
      if (!pick.among.includes(card))
        return scene.explain([pick.verb, ...withIt].join(" "), "Choose among the raised ones.");
      if (!chosen.has(card) && chosen.size === pick.count)
        return scene.object(`That is ${total} already. Put one back first.`);
      if (!chosen.delete(card)) chosen.add(card);
      scene.redraw();
    },
    button(label) {
      const isReady = chosen.size === pick.count;
      const props = {
        disabled: !isReady,
        "data-move": isReady && move(),
        "data-choice": isReady,
        onclick: () => scene.play(move()),
      };
      return h(
        "button.move.primary",
        props,
        `${label} (${chosen.size + pick.fixed.length} of ${total})`,
      );
    },
  };
}

/** A slider and a field for a legal move of the shape `amount`. `presets` are [label, size]. */
export function sizer(scene, amount, label, presets = [], labelOfMost = label) {
  const { verb, least, most } = amount;
  const size = scene.draft[verb] ?? least;
  const isLegal = Number.isInteger(size) && least <= size && size <= most;
  const resize = (value) => {
    scene.draft[verb] = value;
    scene.redraw();
  };
  const input = (type) => {
    const oninput = (event) => resize(event.target.valueAsNumber);
    const value = Number.isNaN(size) ? "" : size;
    return h(`input.${type}`, {
      type,
      min: least,
      max: most,
      step: 1,
      value,
      oninput,
      "aria-label": `${label}, from ${least} to ${most}`,
    });
  };
  const preset = ([name, value]) =>
    h(
      "button.preset",
      { type: "button", "aria-pressed": value === size, onclick: () => resize(value) },
      name,
    );
  const onsubmit = (event) => {
    event.preventDefault();
    scene.play(`${verb} ${size}`);
  };
  const submit = {
    disabled: !isLegal,
    "data-move": isLegal && `${verb} ${size}`,
    "data-choice": isLegal,
  };
  return h(
    "form.sizer",
    { onsubmit },
    least < most && [
      h("div.presets", presets.filter(([, value]) => least <= value && value <= most).map(preset)),
      input("range"),
      input("number"),
    ],
    h(
      "button.move.primary",
      submit,
      isLegal
        ? `${size === most ? labelOfMost : label} ${number(size)}`
        : `${number(least)} to ${number(most)}`,
    ),
  );
}
