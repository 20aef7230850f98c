import { h } from "parlour_web/dom.js";
import { session } from "parlour_web/hall/socket.js";
import { field, problemIn } from "parlour_web/hall/parts.js";
import { shownName } from "parlour_web/words.js";

const NOTE =
  "The hall’s operator makes accounts, and can send you a link that signs you in. If you were given a URL, paste all of it as the password.";
const FOR_OPERATOR = ["The operator gets a link from ", h("code", "parlour web --operator"), "."];

export function signInPage(hall) {
  let isWaiting = false;
  let problem = null;
  async function signIn({ name, password }) {
    isWaiting = true;
    hall.redraw();
    await session("POST", { name: name.value, password: password.value }).finally(
      () => (isWaiting = false),
    );
    const then = new URLSearchParams(location.search).get("then") ?? "";
    hall.go(/^\/\w/.test(then) ? then + location.hash : "/home");
  }
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(event.target.elements)
      .catch((error) => (problem = error.message))
      .then(hall.redraw);
  };
  function draw() {
    const name = { name: "name", autocomplete: "username", autocapitalize: "off", autofocus: true };
    const password = { name: "password", type: "password", autocomplete: "current-password" };
    const form = h(
      "form.panel",
      { onsubmit },
      field("Name", h("input", name)),
      field("Password", h("input", password)),
      problemIn(problem),
      h("button.primary", { disabled: isWaiting }, "Sign in"),
      h("p.note", NOTE),
      h("p.note", FOR_OPERATOR),
    );
    const current = hall.socket.name && [
      ["You are already signed in as ", h("bdi", shownName(hall.socket.name)), ". "],
      h("a", { href: "/home" }, "Carry on."),
    ];
    return h("main.sheet.narrow", h("h1", "Sign in"), current && h("p", current), form);
  }
  return { title: () => "Sign in", draw };
}
