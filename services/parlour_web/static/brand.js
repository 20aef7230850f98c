import { pip } from "parlour_web/cards.js";
import { h } from "parlour_web/dom.js";

/** The name at the top of every page. It links to the hall, if the page belongs to one. */
export function brand(href) {
  const spade = h("svg", { viewBox: "0 0 100 100", "aria-hidden": true }, pip("S", 50, 50, 100));
  return h(href ? "a.brand" : "span.brand", { href }, spade, "Parlour");
}
