// The page at a guest's link. A visitor types a name, and whoever has an account goes straight in.

import { h } from "parlour_web/dom.js";
import { joinTable } from "parlour_web/hall/invitations.js";
import { field, notFound, problemIn } from "parlour_web/hall/parts.js";
import { session } from "parlour_web/hall/socket.js";
import { signInAddress } from "parlour_web/masthead.js";

const MAX_NAME = 40;
const COMING_BACK =
  "Were you a guest earlier today? To keep your seat and your score, ask the operator for a sign-in link instead.";

export function guestPage(hall, id, key) {
  let problem = null;
  let isWaiting = false;

  async function attempt(action) {
    isWaiting = true;
    hall.redraw();
    await action().catch((error) => ([problem, isWaiting] = [error.message, false]));
    hall.redraw();
  }

  async function enter() {
    const { table } = await hall.socket.ask("use_guest_key", { table: id, key });
    history.replaceState(null, "", "/"); // so that Back does not come in again
    await joinTable(hall, table);
  }

  function onsubmit(event) {
    event.preventDefault();
    const name = event.target.elements.name.value;
    attempt(() => session("POST", { name, table: id, key }, "/guest").then(() => location.reload()));
  }

  function draw() {
    if (hall.socket.name && problem) return notFound("This link does not work", problem);
    if (hall.socket.name !== null) return h("main.sheet");
    const name = { name: "name", required: true, maxlength: MAX_NAME, autocomplete: "given-name" };
    const signIn = signInAddress() + location.hash;
    const form = h(
      "form.panel",
      { onsubmit },
      field("Your name", h("input", { ...name, autofocus: true })),
      problemIn(problem),
      h("button.primary", { disabled: isWaiting }, "Join the table"),
      h("p.note", "You are a guest for a day. Have an account? ", h("a", { href: signIn }, "Sign in.")),
      h("p.note", COMING_BACK),
    );
    return h("main.sheet.narrow", h("h1", "You are invited to a table"), form);
  }

  return {
    title: () => "Join a table",
    hear: ({ type }) => type === "welcome" && hall.socket.name && attempt(enter),
    draw,
  };
}
