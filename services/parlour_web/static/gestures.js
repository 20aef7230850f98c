// One gesture, one action: the second half of a double tap or a double click does nothing.

import { lastChange } from "parlour_web/dom.js";

const SETTLE_MS = 500;
const FINGER_PX = 36;
const CONTROLS = "button, a, [role=button]";

let last = null;

/** A control marked `data-repeats`, such as a zoom button, may be pressed as fast as one likes. */
function isAccident(click, control) {
  const now = performance.now();
  if (!last || Math.hypot(click.clientX - last.x, click.clientY - last.y) > FINGER_PX) return false;
  if (now - lastChange(control) < SETTLE_MS) return true;
  return now - last.time < SETTLE_MS && !control.matches("[data-repeats]");
}

function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

function onClick(click) {
  if (click.detail === 0) return; // from the keyboard
  const control = click.target.closest(CONTROLS);
  if (control && isAccident(click, control)) ignore(click);
  else last = { x: click.clientX, y: click.clientY, time: performance.now() };
}

export function ignoreAccidents() {
  const onKey = (event) => event.repeat && event.key === "Enter" && ignore(event);
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
