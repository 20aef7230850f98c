import { h } from "parlour_web/dom.js";
import { followEnd, panel } from "parlour_web/stage.js";

const KEPT_LINES = 200;
const MAX_LINE = 500;

export function chatAt(hall, id) {
  let lines = [];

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
      const byNumber = new Map([...lines, ...more].map((line) => [line.number, line]));
      lines = [...byNumber.values()]
        .sort((one, other) => one.number - other.number)
        .slice(-KEPT_LINES);
    },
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
      return panel(
        "Chat",
        h(
          "ol.log.chat",
          { role: "log", "aria-label": "Chat", tabindex: 0, drawn: followEnd },
          lines.map(line),
        ),
        form,
      );
    },
  };
}
