// What every page of the hall has, and the page that stands in for one that cannot be shown.

import { brand } from "parlour_web/brand.js";
import { h } from "parlour_web/dom.js";
import { sheet } from "parlour_web/hall/parts.js";
import { fullSentence } from "parlour_web/words.js";

const MENU = { "": "Lobby", leaders: "Leaderboards", tournaments: "Tournaments" };

const HOPE = " If it is private, signing in may help.";

export function masthead(section, account) {
  const link = ([path, label]) =>
    h("a", { href: `/${path}`, "aria-current": path === section && "page" }, label);
  return h(
    "header.masthead",
    { class: { "over-room": section === "tables" } },
    brand("/"),
    h("nav.menu", Object.entries(MENU).map(link)),
    h("nav.end", { "aria-label": "Account" }, account),
  );
}

export const signInAddress = () =>
  `/sign-in?then=${encodeURIComponent(location.pathname + location.search)}`;

export function notFound(title, message, { offersSignIn = false, offersRetry = false } = {}) {
  return sheet(
    title,
    h("p", fullSentence(message), offersSignIn && !/sign in/.test(message) && HOPE),
    h(
      "div.controls",
      offersSignIn && h("a.button.primary", { href: signInAddress() }, "Sign in to look"),
      offersRetry && h("button.primary", { onclick: () => location.reload() }, "Try again"),
      h("a.button", { href: "/" }, "Back to the lobby"),
    ),
  );
}
