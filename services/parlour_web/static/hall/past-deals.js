// The score sheet of a live table, and the past deal that one of its lines opens.

import { h } from "parlour_web/dom.js";
import { modal } from "parlour_web/hall/parts.js";
import { scoreSheet, sheetLabel } from "parlour_web/score-sheet.js";
import { log, narrator, sceneOf, stage, withView } from "parlour_web/stage.js";

export function pastDeals(hall, playback) {
  let isOpen = false;
  let deal = null;

  const show = (open) => () => {
    [isOpen, deal] = [open, null];
    hall.redraw();
  };

  /** `total()` draws the running total of the table's games. */
  function draw(drawing, { seat, names }, isAsked, total) {
    if (!isOpen) return null;
    const recall = (number) => hall.socket.send({ type: "recall", number });
    const scene =
      deal && sceneOf(deal.frame, { seat, names, memory: deal.memory, redraw: hall.redraw });
    return modal(
      "dialog.past-deals",
      "Score sheet",
      show(false),
      h(
        "div.controls",
        h("h3", deal ? sheetLabel(drawing, deal.frame) : "Score sheet"),
        isAsked && h("span.tag", "Your turn"),
        deal && h("button.small", { key: "back", onclick: show(true) }, "All scores"),
        h("button.small", { key: "close", onclick: show(false) }, "Close"),
      ),
      deal
        ? [stage(drawing, scene), log(deal.lines, narrator(drawing, names))]
        : [scoreSheet(drawing, names, playback.sheet, recall), total()],
    );
  }

  return {
    draw,
    button: () => h("button.scores-button", { onclick: show(true) }, "Scores"),
    hear({ type, frame, lines }) {
      if (type === "past_deal") deal = { frame: withView(frame), lines, memory: {} };
    },
  };
}
