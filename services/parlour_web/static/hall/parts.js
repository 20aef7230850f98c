// The pieces of the hall's pages, lists and forms.

import { h } from "parlour_web/dom.js";
import { signInAddress } from "parlour_web/masthead.js";
import { fullSentence } from "parlour_web/words.js";

export const field = (label, control) => h("label.field", label, control);

export const check = (label, props) =>
  h("label.check", h("input", { type: "checkbox", ...props }), label);

export const explained = (control, help) => h("div.explained", control, help && h("p.note", help));

/** Why a form was refused, to go beside its button. */
export const problemIn = (message) =>
  message && h("p.fault", { role: "alert" }, fullSentence(message));

/** A dialog that is open for as long as it is drawn. */
export function modal(selector, label, close, ...content) {
  const drawn = (dialog, isNew) => isNew && dialog.showModal();
  return h(selector, { onclose: close, drawn, "aria-label": label }, content);
}

/** `choices` are [value, label]. */
export function select(props, choices, chosen) {
  const option = ([value, label]) =>
    h("option", { key: value, value, selected: value === chosen }, label);
  return h("select", props, choices.map(option));
}

/** A heading that ends in `>` is over numbers. One that starts with `~` is hidden on a phone. */
export function grid(headings, rows, empty) {
  if (!rows) return h("p.quiet", "Loading…");
  if (rows.length === 0) return h("p.quiet", empty);
  const kind = (column) => ({
    class: { figure: headings[column].endsWith(">"), spare: headings[column].startsWith("~") },
  });
  const heading = (text, column) => h("th", kind(column), text.replaceAll(/[~>]/g, ""));
  const cell = (content, column) => h("td", kind(column), content);
  const row = ([key, ...cells]) => h("tr", { key }, cells.map(cell));
  return h("table.grid", h("thead", h("tr", headings.map(heading))), h("tbody", rows.map(row)));
}

export const sheet = (title, ...content) => h("main.sheet", h("h1", title), content);

const HOPE = " If it is private, signing in may help.";

/** The page that stands in for one that cannot be shown. */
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

/** A list that the hall gives page by page. `read(after)` resolves to { [key]: items, next }. */
export function pages(hall, key, read) {
  let wanted = 1;
  const list = {
    items: null,
    hasMore: false,
    async refresh() {
      const items = [];
      let after = null;
      let count = 0;
      do {
        const { [key]: page, next } = await read(after);
        items.push(...page);
        after = next ?? null;
        count += page.length > 0;
      } while (after !== null && count < wanted);
      Object.assign(list, { items, hasMore: after !== null });
    },
    moreButton() {
      const onclick = () => {
        wanted += 1;
        hall.attempt(list.refresh);
      };
      return list.hasMore && h("button.more", { onclick }, "Show more");
    },
  };
  return list;
}
