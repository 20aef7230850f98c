import { h } from "parlour_web/dom.js";
import { followEnd, panel } from "parlour_web/stage.js";

const KEPT_LINES = 200;
const MAX_LINE = 500;
/** The line that the gateway posts for a player who asks for a hint. */
const HINT_LINE = "(asked the coach for a hint)";
const HINT_NOTICE_MS = 8000;

export function chatAt(hall, id) {
  let lines = [];
  let lastHint = null;
  let hasHistory = false;

  function onsubmit(event) {
    event.preventDefault();
    const { text } = event.target.elements;
    const said = text.value;
    hall.attempt(async () => {
      await hall.socket.ask("say", { table: id, text: said });
      if (text.value === said) text.value = "";
    });
  }

  return {
    add(more) {
      const isOthersHint = ({ player, text }) => text === HINT_LINE && player !== hall.socket.name;
      const asked = hasHistory && more.findLast(isOthersHint);
      if (asked && !lines.some(({ number }) => number === asked.number))
        lastHint = { player: asked.player, until: Date.now() + HINT_NOTICE_MS };
      hasHistory = true;
      const byNumber = new Map([...lines, ...more].map((line) => [line.number, line]));
      lines = [...byNumber.values()]
        .sort((one, other) => one.number - other.number)
        .slice(-KEPT_LINES);
    },
    /** A phone hides the chat, so this notice is shown over the table for a while. */
    hintNotice: () =>
      Date.now() < lastHint?.until &&
      h("p.hint-notice", { role: "status" }, h("bdi", lastHint.player), " asked for a hint"),
    draw() {
      const line = ({ number, player, text }) =>
        h("li", { key: number }, h("b", h("bdi", player)), " ", h("bdi", text));
      const input = h("input", {
        name: "text",
        required: true,
        maxlength: MAX_LINE,
        autocomplete: "off",
        "aria-label": "Say something",
        placeholder: "Say something",
      });
      const form = hall.socket.name
        ? h("form.inline", { onsubmit }, input, h("button", "Send"))
        : h("p.note", "Sign in to chat.");
      const props = { role: "log", "aria-label": "Chat", tabindex: 0, drawn: followEnd };
      return panel("Chat", h("ol.log.chat", props, lines.map(line)), form);
    },
  };
}
