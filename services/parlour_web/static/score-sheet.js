// The score sheet: a line for each time that something was scored, which opens that moment.

import { shortName } from "parlour_web/card-table.js";
import { h } from "parlour_web/dom.js";
import { number, signed } from "parlour_web/words.js";

export const sheetLabel = (drawing, { view, event }) =>
  drawing.sheetLabel?.(view, event) ?? `Deal ${view.deal ?? ""}`;

/** `lines` are the frames that have `scores`, with their views. */
export function scoreSheet(drawing, names, lines, open) {
  if (lines.length === 0) return h("p.quiet", "Nothing has been scored yet.");
  const row = (line, index) =>
    h(
      "tr",
      { key: line.number },
      h("td", h("button.link", { onclick: () => open(line.number) }, sheetLabel(drawing, line))),
      line.scores.map((total, seat) =>
        h("td.figure", signed(total - (lines[index - 1]?.scores[seat] ?? 0))),
      ),
    );
  const heading = (name) => h("th.figure", shortName("bdi", name));
  const total = (score) => h("td.figure", h("b", number(score)));
  return h(
    "div.score-sheet",
    { tabindex: 0 },
    h(
      "table",
      { "aria-label": "Score sheet" },
      h("thead", h("tr", h("td"), names.map(heading))),
      h("tbody", lines.map(row)),
      h("tfoot", h("tr", h("td", "Total"), lines.at(-1).scores.map(total))),
    ),
  );
}
