// The coach's advice in words, and its review beside a replay.

import { h } from "parlour_web/dom.js";
import { signInAddress } from "parlour_web/masthead.js";
import { panel } from "parlour_web/stage.js";
import { number, plural } from "parlour_web/words.js";

/** The words that go with the marks on the table. */
export const proposedLabel = (label) => h("b.of-coach", `★ ${label}: `);
export const PLAYED_LABEL = h("b.of-player", "✕ Chosen: ");

export const moveInWords = (drawing, move, view) =>
  drawing.describe?.(move, view) ?? `Play ${move}`;

export const gapInWords = ({ points, margin, certainty }) =>
  `${number(points)}\u00A0±\u00A0${number(margin)} points (${certainty})`;

/** Fields for a scene that shows a mistake's two moves among the `legal` ones. Clicks do nothing. */
export function showing({ move, better }, legal) {
  const nothing = () => {};
  return { legal, proposed: better, played: move, play: nothing, explain: nothing, object: nothing };
}

let awaited = null;
addEventListener("pageshow", () => (awaited = null));

/** `seat` is the point of view. `advice(mistake)` says it in words, and `show` goes there. */
export function coachPanel({ replay, names, seat, advice, show, redraw }) {
  const { review, has_coach, masthead, id } = replay;
  if (!has_coach) return null;
  const isVisitor = masthead?.role === "visitor";
  const ask = (at) => () => {
    awaited = at;
    redraw();
    const review = `/games/${encodeURIComponent(id)}?review=${at}`;
    location.assign(isVisitor ? signInAddress(review) : review);
  };
  const button = (at) =>
    h(
      "button.small",
      { key: at, onclick: ask(at), disabled: awaited !== null, class: { primary: at === seat } },
      h("span", "Review ", h("bdi", names[at])),
    );
  const others = (seat === null ? [...names.keys()] : [seat]).filter((at) => at !== review?.seat);
  const command = h("code", `parlour review FILE --seat ${seat ?? "N"} --html OUT`);
  return panel(
    "Coach",
    review && findings(review, names, advice, show),
    masthead && others.length > 0 && h("div.coach-buttons", others.map(button)),
    isVisitor && h("p.note", "A review needs an account, so you will be asked to sign in."),
    awaited !== null && !isVisitor && h("p.note", { role: "status" }, "The coach is thinking…"),
    !masthead && !review && h("p.note", command, " writes this page with the costliest moves."),
  );
}

function findings({ seat, judged, unjudged, is_whole, mistakes }, names, advice, show) {
  const line = (mistake) =>
    h("li", h("button.mistake", { onclick: () => show(mistake) }, advice(mistake)));
  const notes = [
    `Judged from what the seat could see: ${is_whole ? "" : "its first "}`,
    `${plural(judged, "choice")}. `,
    unjudged > 0 && `${number(unjudged)} could not be judged. `,
    mistakes.length > 0 && "The figures suppose that all play on as the hard bot expects.",
  ];
  const verdict = mistakes.length > 0 ? "The costliest moves of " : "No better move was found for ";
  return [
    judged > 0 && h("p", verdict, h("b", h("bdi", names[seat])), "."),
    mistakes.length > 0 && h("ol.mistakes", mistakes.map(line)),
    h("p.note", notes),
  ];
}
