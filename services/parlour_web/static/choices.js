// The controls for the three shapes of a legal move.

import { h } from "parlour_web/dom.js";
import { number, spelled } from "parlour_web/words.js";

export const wholeMoves = (scene) => scene.legal.filter((entry) => typeof entry === "string");

/** The attributes of a button that plays `move`, which mark it as a choice while it is legal. */
const playing = (move, isLegal) => ({
  "data-move": isLegal && move,
  "data-choice": isLegal,
  disabled: !isLegal,
});

/** The classes of a card or control: is it part of the coach's move, or of the one played? */
export const coachMarks = ({ proposed, played }, isPartOf) => ({
  proposed: Boolean(proposed && isPartOf(proposed)),
  played: Boolean(played && isPartOf(played)),
});

export function moveButton(scene, move, label = spelled(move), { primary = false } = {}) {
  const marks = coachMarks(scene, (each) => each === move);
  const props = { key: move, class: { primary, chosen: scene.pending === move, ...marks } };
  const onclick = () => scene.play(move);
  return h("button.move", { ...props, ...playing(move, scene.allows(move)), onclick }, label);
}

/** The cards that `move` names, if it answers this legal move of the shape `pick`. */
export function itemsOf(pick, move) {
  const [verb, ...items] = move?.split(" ") ?? [];
  return verb === pick.verb && items.length === pick.count + pick.fixed.length && items;
}

/** The cards gathered for a legal move of the shape `pick`. A hint leaves them as they are. */
export function picker(scene, pick) {
  const chosen = (scene.draft[JSON.stringify(pick)] ??= new Set());
  const total = pick.count + pick.fixed.length;
  const items = itemsOf(pick, scene.proposed) || [...pick.fixed, ...chosen];
  const move = [pick.verb, ...items].join(" ");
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
      const props = {
        ...playing(move, items.length === total),
        class: { proposed: Boolean(itemsOf(pick, scene.proposed)) },
        onclick: () => scene.play(move),
      };
      return h("button.move.primary", props, `${label} (${items.length} of ${total})`);
    },
  };
}

/** A slider and a field for a legal move of the shape `amount`. `presets` are [label, size]. */
export function sizer(scene, amount, label, presets = [], labelOfMost = label) {
  const { verb, least, most } = amount;
  const sizeOf = (move) => (move?.startsWith(`${verb} `) ? Number(move.split(" ")[1]) : null);
  const size = sizeOf(scene.proposed) ?? sizeOf(scene.played) ?? scene.draft[verb] ?? least;
  const marks = coachMarks(scene, (move) => sizeOf(move) === size);
  const isLegal = Number.isInteger(size) && least <= size && size <= most;
  const resize = (value) => {
    scene.draft[verb] = value;
    scene.redraw();
  };
  const limits = { min: least, max: most, step: 1 };
  const description = `${label}, from ${least} to ${most}`;
  const input = (type) => {
    const oninput = (event) => resize(event.target.valueAsNumber);
    const value = Number.isNaN(size) ? "" : size;
    return h(`input.${type}`, { type, ...limits, value, oninput, "aria-label": description });
  };
  const preset = ([name, value]) => {
    const props = { type: "button", "aria-pressed": value === size, onclick: () => resize(value) };
    return h("button.preset", props, name);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    scene.play(`${verb} ${size}`);
  };
  const text = isLegal
    ? `${size === most ? labelOfMost : label} ${number(size)}`
    : `${number(least)} to ${number(most)}`;
  const offered = presets.filter(([, value]) => least <= value && value <= most);
  const fields = [h("div.presets", offered.map(preset)), input("range"), input("number")];
  const otherSize =
    !marks.played &&
    sizeOf(scene.played) !== null &&
    moveButton(scene, scene.played, `${label} ${number(sizeOf(scene.played))}`);
  return h(
    "form.sizer",
    { onsubmit },
    scene.played ? otherSize : least < most && fields,
    h("button.move.primary", { ...playing(`${verb} ${size}`, isLegal), class: marks }, text),
  );
}
