// A game's result, as the hall gives it. The pages never work out who won.

import { h } from "parlour_web/dom.js";
import { number, ordinal, plural } from "parlour_web/words.js";

const CAUSES = {
  ejected: "ejected",
  "stood-up": "stood up",
  absent: "absent",
  stopped: "stopped the game",
  booted: "booted",
};
const VERDICTS = { win: "You win", tie: "A tie", forfeit: "You forfeit" };
const OUTCOMES = { win: "Won", loss: "Lost", tie: "Tied", forfeit: "Forfeited" };

/** A seat's score, or why it has none. `contract` is the one that it broke, if that is known. */
export function seatOutcome({ outcome, score, cause }, contract) {
  const why = contract === "timeout" ? "out of time" : CAUSES[cause];
  if (outcome === "forfeit") return h("span.fault", `forfeit (${why})`);
  return cause ? h("span.quiet", CAUSES[cause]) : h("b", score === null ? "–" : number(score));
}

export const isTie = (result) => result.seats.some(({ outcome }) => outcome === "tie");

/** The heading for the player of `seat`, or for a spectator. */
export function verdict(result, seat, name = "The game") {
  if (result.aborted) return `Cut short: ${result.aborted}`;
  return VERDICTS[result.seats[seat]?.outcome] ?? (isTie(result) ? "A tie" : `${name} is over`);
}

/** What a game adds to one player's statistics. */
export function countsAs(result, seat) {
  const word = OUTCOMES[result.seats[seat].outcome];
  if (!word) return h("span.quiet", "Not counted");
  return result.rated === false ? h("span.quiet", `${word}, not counted`) : h("b", word);
}

/** `counts` says, for each seat, how many moves were made in its player's place. */
export function substitutions(names, counts) {
  const note = (count, seat) =>
    count > 0 && h("p.note", plural(count, "move"), " made for ", h("bdi", names[seat]));
  return counts.map(note);
}

/** The tags that apply to a whole game, such as "Unrated". */
export const resultTags = (result) =>
  [result.aborted && "Cut short", isTie(result) && "Tie", result.rated === false && "Unrated"]
    .filter(Boolean)
    .map((word) => [" ", h("span.tag", word)]);

/** `ejected` has, by seat, the contract that each ejected player broke. */
export function standings(names, { seats }, ejected) {
  const rank = (seat) => seats[seat].place ?? (seats[seat].cause ? Infinity : 0);
  const line = (seat) =>
    h(
      "tr",
      { class: { winner: seats[seat].outcome === "win" }, "data-seat": seat },
      h("td.place", seats[seat].score !== null && ordinal(seats[seat].place)),
      h("td", h("bdi", names[seat])),
      h("td.figure", seatOutcome(seats[seat], ejected[seat])),
    );
  const order = [...names.keys()].sort((one, other) => rank(one) - rank(other) || 0);
  return h("table.standings", { "aria-label": "Final scores" }, h("tbody", order.map(line)));
}
