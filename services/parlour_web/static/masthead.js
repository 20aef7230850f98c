// The top of every page. form_page.html draws the same for the pages that are forms.

import { pip } from "parlour_web/cards.js";
import { h } from "parlour_web/dom.js";
import { shownName } from "parlour_web/words.js";

export const signInAddress = (then = location.pathname + location.search) =>
  `/sign-in?then=${encodeURIComponent(then)}`;

export const playerLink = (player) =>
  h("a.player", { href: `/players/${encodeURIComponent(player)}` }, h("bdi", shownName(player)));

function brand(href) {
  const spade = h("svg", { viewBox: "0 0 100 100", "aria-hidden": true }, pip("S", 50, 50, 100));
  return h(href ? "a.brand" : "span.brand", { href }, spade, "Parlour");
}

function account({ name, role }, onsubmit) {
  const signIn = h("a.button.small.primary", { href: signInAddress() }, "Sign in");
  if (!role || role === "visitor") return role && !location.pathname.startsWith("/sign-in") && signIn;
  return [
    role === "operator" ? h("span.player.quiet", shownName(name)) : name && playerLink(name),
    h("form", { method: "post", action: "/sign-out", onsubmit }, h("button.small", "Sign out")),
  ];
}

/** `viewer` is the gateway's Masthead, or null for a saved page, which belongs to no hall. */
export function masthead(viewer, { isOverRoom, heading, onSignOut }) {
  const here = `/${location.pathname.split("/")[1]}`;
  const link = ([href, label]) => h("a", { href, "aria-current": href === here && "page" }, label);
  return h(
    "header.masthead",
    { class: { "over-room": isOverRoom } },
    brand(viewer && "/"),
    viewer && h("nav.menu", { "aria-label": "Menu" }, viewer.menu.map(link)),
    heading,
    viewer && h("nav.end", { "aria-label": "Account" }, account(viewer, onSignOut)),
  );
}
