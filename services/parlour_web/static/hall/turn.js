// What a player has done about the open turn: a draft, a move to confirm, a refusal.

import { HURRY_SECONDS } from "parlour_web/card-table.js";
import { gapInWords, moveInWords, proposedLabel } from "parlour_web/coach.js";
import { h } from "parlour_web/dom.js";
import { confirms } from "parlour_web/hall/preferences.js";
import { legalChoices, moveFocus } from "parlour_web/stage.js";
import { clockTime, fullSentence } from "parlour_web/words.js";

export function turnAt(hall, playback) {
  let attempt = {};
  let usesKeys = false;

  addEventListener("keydown", (event) => {
    usesKeys = true;
    moveFocus(event);
  });
  addEventListener("pointerdown", () => (usesKeys = false));

  /** The turn that may be answered now, or null. */
  function open() {
    const { game } = playback;
    const turn = playback.isUpToDate && game?.turn;
    const key = turn && `${game.game_id} ${turn.number}`;
    if (turn && attempt.key !== key) attempt = { key, draft: {} };
    return turn && !attempt.isSent && hall.socket.isOpen ? turn : null;
  }

  function revise(changes) {
    Object.assign(attempt, { objection: null, pending: null, proposed: null, advice: null }, changes);
    hall.redraw();
  }

  function send(move) {
    const turn = open();
    if (!turn) return;
    hall.socket.send({ type: "move", turn: turn.number, move });
    playback.hurry();
    revise({ isSent: true });
  }

  function hear(message) {
    if (message.type === "welcome") attempt = {};
    if (message.type === "hinted" && message.turn === open()?.number) takeHint(message);
    if (message.type !== "refusal") return;
    const rule = message.rule ?? message.message;
    const objection = attempt.advice ? `${rule} ${attempt.advice}` : message.message;
    revise({ objection, isSent: false });
  }

  function takeHint({ hint, refusal }) {
    Object.assign(attempt, { hint, awaitsHint: false });
    if (!hint) return revise({ objection: fullSentence(refusal) });
    revise({ pending: hint.move, proposed: hint.move });
  }

  /** Asking again for a turn's hint shows the same one, and does not tell the table again. */
  function hintButton() {
    const turn = open();
    if (!turn || attempt.pending) return null;
    const onclick = () => {
      if (attempt.hint) return takeHint(attempt);
      hall.socket.send({ type: "ask_hint", turn: turn.number });
      revise({ awaitsHint: true });
    };
    const title = "Ask the coach. The others are told.";
    return h("button.hint-button", { onclick, title, disabled: attempt.awaitsHint }, "Hint");
  }

  /** The fields of a scene through which a drawing moves. */
  function controls() {
    const turn = open();
    return {
      legal: turn?.legal ?? [],
      pending: turn && attempt.pending,
      proposed: turn && attempt.proposed,
      draft: turn ? attempt.draft : {},
      play: (move) => (confirms() ? revise({ pending: move }) : send(move)),
      explain(move, advice) {
        attempt.advice = advice;
        hall.socket.send({ type: "explain", move });
      },
      object: (objection) => revise({ objection }),
      redraw: () => revise(),
    };
  }

  /** A player at the keyboard finds the focus on a legal move, unless they are typing elsewhere. */
  function takeFocus() {
    const focused = document.activeElement;
    const isFree =
      focused === document.body ||
      (focused.closest(".floor .stage") && !focused.matches("input, [data-choice]"));
    if (usesKeys && !attempt.hasFocus && isFree) legalChoices()[0]?.focus({ preventScroll: true });
    attempt.hasFocus = true;
  }

  function question(words, tell) {
    const drawn = (button, isNew) => isNew && usesKeys && button.focus();
    const hint = attempt.proposed && attempt.hint;
    const gap = hint && hint.lead;
    const lead =
      gap && h("small", gap.points ? ` Best by ${gapInWords(gap)}.` : " Another is as good.");
    return [
      h("span", hint && proposedLabel("Hint"), tell(words), "?", lead),
      h("button.small.primary", { onclick: () => send(attempt.pending), drawn }, "Confirm"),
      h("button.small", { onclick: () => revise() }, "Cancel"),
    ];
  }

  /** The caption of the open turn, if there is one. It disappears when the turn ends. */
  function caption(drawing, scene, tell) {
    const turn = open();
    if (!turn) return null;
    const { objection, pending } = attempt;
    const left = playback.secondsLeft;
    const props = {
      role: "status",
      class: { asking: !objection, fault: objection, hurry: left < HURRY_SECONDS },
      "data-turn": !objection && !pending && turn.number,
      drawn: takeFocus,
    };
    const asked = () =>
      pending
        ? question(moveInWords(drawing, pending, scene.view), tell)
        : h("span", h("b", "Your turn: "), tell(turn.prompt), ".");
    return h(
      "p.caption",
      props,
      objection ? h("span", tell(objection)) : asked(),
      left < HURRY_SECONDS && h("b.warning", `${clockTime(left)} left`),
    );
  }

  return { open, hear, controls, caption, hintButton };
}
