import { h } from "parlour_web/dom.js";
import { followEnd, panel } from "parlour_web/stage.js";
import { shownName } from "parlour_web/words.js";

const KEPT_LINES = 200;
const MAX_LINE = 500;
/** The line that the gateway posts for a player who asks for a hint. */
const HINT_LINE = "(asked the coach for a hint)";
const NOTICE_MS = 6000;

export function chatAt(hall, id) {
  let lines = [];
  let latest = null;
  let unread = 0;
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

  const list = () => document.querySelector(".chat");
  const isInSight = () => list()?.getBoundingClientRect().bottom <= innerHeight;

  return {
    add(more) {
      const isNews = ({ number, player }) =>
        player !== hall.socket.name && !lines.some((line) => line.number === number);
      const news = hasHistory ? more.filter(isNews) : [];
      if (news.length > 0) latest = { ...news.at(-1), until: Date.now() + NOTICE_MS };
      unread += news.length;
      hasHistory = true;
      const byNumber = new Map([...lines, ...more].map((line) => [line.number, line]));
      lines = [...byNumber.values()]
        .sort((one, other) => one.number - other.number)
        .slice(-KEPT_LINES);
    },
    /** A hint is always announced, and any other line if the chat is off the screen. */
    notice() {
      if (!(Date.now() < latest?.until)) return null;
      const isHint = latest.text === HINT_LINE;
      const words = isHint ? " asked for a hint" : [": ", h("bdi", latest.text)];
      const line = h("span", h("b", h("bdi", shownName(latest.player))), words);
      return (isHint || !isInSight()) && h("p.notice.said", { role: "status" }, line);
    },
    /** It leads to the chat for as long as that has lines which have not been seen. */
    button() {
      if (isInSight()) unread = 0;
      const onclick = () => {
        list().scrollIntoView({ block: "center" });
        hall.redraw();
      };
      const props = { onclick, "aria-label": `Chat, ${unread} new` };
      return unread > 0 && h("button.chat-button", props, "Chat", h("span.tag", unread));
    },
    draw() {
      const line = ({ number, player, text }) =>
        h("li", { key: number }, h("b", h("bdi", shownName(player))), " ", h("bdi", text));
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
