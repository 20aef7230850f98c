// What the live table and the replay share: frames, the scene that a drawing is given, the log.

import { h } from "parlour_web/dom.js";
import { sentence, spelled } from "parlour_web/words.js";

const LOG_LINES = 80;
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A frame as it is sent holds only what has changed. This adds its whole `view`. */
export const withView = (frame, before) => ({
  ...frame,
  view: { ...before?.view, ...frame.changes },
});

export const titleOf = (drawing, game) => drawing.about?.[game]?.title ?? spelled(game);

/** What turns the server's sentences about a game into the page's. */
export const narrator = (drawing, names) => (says) =>
  sentence(drawing.retell?.(says) ?? says, names);

/** All that a drawing knows. docs/web.md describes the fields. */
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
    draft: {},
    allows: (move) => scene.legal.includes(move),
    ...given,
  };
  return scene;
}

export function stage(drawing, scene, ...overlays) {
  return h(
    "section.stage",
    { "aria-label": "The table", onkeydown: moveFocus },
    scene && drawing.draw(scene),
    overlays,
  );
}

/** The arrow keys go from one legal choice to the next. */
function moveFocus(event) {
  const choices = [...event.currentTarget.querySelectorAll("[data-choice]")];
  if (!(event.key in STEPS) || event.shiftKey || event.target.matches("input") || !choices.length)
    return;
  event.preventDefault();
  choices.at((choices.indexOf(event.target) + STEPS[event.key]) % choices.length).focus();
}

/** `lines` are frames, or anything else with `says`. The latest is at the bottom. */
export function log(lines, tell, end = lines.length) {
  const start = Math.max(0, end - LOG_LINES);
  const line = ({ says, milestone, event }, index) =>
    says &&
    h(
      "li",
      { key: start + index, class: { milestone, fault: event?.type === "ejected" } },
      tell(says),
    );
  return h(
    "ol.log",
    { "aria-label": "Moves", tabindex: 0, drawn: followEnd },
    lines.slice(start, end).map(line),
  );
}

/** Scroll to the last line whenever there is a new one. */
export function followEnd(list) {
  if (list.followed !== list.lastChild) list.scrollTop = list.scrollHeight;
  list.followed = list.lastChild;
}

export const panel = (title, ...content) =>
  h("section.panel", { key: title }, h("h2", title), content);
