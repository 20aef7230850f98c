// What the live table and the replay share: frames, the scene that a drawing is given, the log.

import { h } from "parlour_web/dom.js";
import { plural, sentence, spelled } from "parlour_web/words.js";

const LOG_LINES = 80;
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A frame as it is sent holds only what has changed. This adds its whole `view`. */
export const withView = (frame, before) => ({
  ...frame,
  view: { ...before?.view, ...frame.changes },
});

export const titleOf = (drawing, game) => drawing.about?.[game]?.title ?? spelled(game);

/** The names with which the page rewrites the server's sentences about a game. */
export const narrator = (drawing, names) => (says) =>
  sentence(drawing.retell?.(says) ?? says, names);

/** What happened in a frame, and who moved if the seat's player did not. */
export function report({ says, made_by, misses_left, event }) {
  if (event.contract === "timeout") return `Seat ${event.seat} ran out of time, and forfeits.`;
  if (made_by === "substitute") return `${says.replace(/\.$/, "")} (by a substitute).`;
  if (made_by !== "clock") return says;
  const warning = misses_left ? ` ${missesLeft(misses_left)}` : "";
  return `Time ran out, so the hall moved for seat ${event.seat}: ${says}${warning}`;
}

export const missesLeft = (count) =>
  `Missing ${plural(count, "more turn")} in a row forfeits the seat.`;

export const isFault = (frame) => frame.event.type === "ejected" || frame.made_by === "clock";

/** Everything that a drawing is given. docs/topics/web.md describes the fields. */
export function sceneOf(frame, given) {
  const scene = {
    view: frame.view,
    event: frame.event,
    text: frame.text,
    actor: frame.view.actor,
    secondsLeft: null,
    absences: [],
    legal: [],
    pending: null,
    proposed: null,
    played: null,
    draft: {},
    repaint: given.redraw,
    allows: (move) => scene.legal.includes(move) || move === scene.played,
    ...given,
  };
  return scene;
}

export function stage(drawing, scene, ...overlays) {
  return h("section.stage", { "aria-label": "The table" }, scene && drawing.draw(scene), overlays);
}

/** The legal choices, in the order of the arrow keys. A card comes before passing. */
export function legalChoices() {
  const isCard = (choice) => Number(choice.matches("[data-card][data-move]"));
  const choices = [...document.querySelectorAll(".floor .stage [data-choice]")];
  return choices.sort((one, other) => isCard(other) - isCard(one));
}

/** The arrow keys go from one legal choice to the next, unless something else is using them. */
export function moveFocus(event) {
  const choices = legalChoices();
  const isTaken =
    event.shiftKey || event.altKey || event.target.closest("input, select, dialog, .log");
  if (!(event.key in STEPS) || isTaken || !choices.length) return;
  event.preventDefault();
  const at = choices.indexOf(event.target);
  choices.at(at < 0 ? 0 : (at + STEPS[event.key]) % choices.length).focus();
}

/** `lines` are frames. The latest is at the bottom. */
export function log(lines, tell, end = lines.length) {
  const line = (frame) => {
    const marks = { milestone: frame.milestone, fault: isFault(frame) };
    return h("li", { key: frame.number, class: marks }, tell(report(frame)));
  };
  const shown = lines.slice(Math.max(0, end - LOG_LINES), end).filter((frame) => frame.says);
  return h("ol.log", { "aria-label": "Moves", tabindex: 0, drawn: followEnd }, shown.map(line));
}

/** Scroll to the last line whenever there is a new one. */
export function followEnd(list) {
  if (list.followed !== list.lastChild) list.scrollTop = list.scrollHeight;
  list.followed = list.lastChild;
}

export const panel = (title, ...content) =>
  h("section.panel", { key: title }, h("h2", title), content);
