// How a host gets people to a table: by name, or with its link and QR code.

import { h } from "parlour_web/dom.js";
import { modal } from "parlour_web/hall/parts.js";
import { isSeated } from "parlour_web/hall/seats.js";
import { fetchJson } from "parlour_web/hall/socket.js";
import { fullSentence } from "parlour_web/words.js";

const MAX_NAME = 64;
const KEY_BYTES = 16;
const FOR_GUESTS =
  "Whoever opens it gets a seat, and a guest types only a name. It works for 12 hours, and for 20 guests.";
const FOR_MEMBERS =
  "It is for those who have an account. The hall’s operator can allow guests, who need none.";
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const ONLY_HERE =
  "This address works only on this machine. For phones, the hall must be open to the network.";

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The hall keeps only a hash of a table's key, so the host's browser remembers the key. */
const keyName = (table) => `key of ${table}`;
const keyOf = ({ id, previous_table }) =>
  (localStorage[keyName(id)] ??= localStorage[keyName(previous_table)] ?? newKey());

export function invitingAt(hall, id) {
  let outcome = null;
  let heldFor = null;
  let shown = null;

  async function invite(input) {
    const typed = input.value.trim();
    const request = { table: id, name: typed, holds_seat: true };
    const { table } = await hall.socket.ask("invite_player", request);
    const seat = table.seats.find(({ name }) => name?.toLowerCase() === typed.toLowerCase());
    [input.value, heldFor] = ["", seat?.name];
    return seat ? `Invited ${seat.name}, and kept a seat.` : `Invited ${typed} to watch: no seat is open.`;
  }

  function onsubmit(event) {
    event.preventDefault();
    heldFor = null;
    invite(event.target.elements.guest)
      .then(
        (text) => (outcome = h("output.note", text)),
        (error) => (outcome = h("output.note.fault", fullSentence(error.message))),
      )
      .then(hall.redraw);
  }

  async function showLink(table) {
    const { privacy } = await hall.socket.ask("get_privacy");
    const key = privacy.guests && hall.socket.role !== "guest" && keyOf(table);
    if (key) await hall.socket.ask("set_guest_key", { table: id, key });
    const link = `${location.origin}/tables/${id}${key ? `#guest=${key}` : ""}`;
    shown = { link, hasKey: Boolean(key), code: await fetchJson("/qr", "POST", link) };
  }

  async function stopLink() {
    await hall.socket.ask("set_guest_key", { table: id, key: null });
    [localStorage[keyName(id)], shown] = [newKey(), null];
    [outcome, heldFor] = [h("output.note", "The link is stopped."), null];
  }

  function dialog(table) {
    if (!shown) return null;
    const { link, hasKey, code } = shown;
    const close = () => hall.attempt(() => (shown = null));
    const picture = { viewBox: `0 0 ${code.size} ${code.size}`, role: "img", "aria-label": "QR code" };
    const onfocus = (event) => event.target.select();
    return modal(
      "dialog.sharing",
      "The table’s link",
      close,
      h("svg.qr", picture, h("path", { d: code.path })),
      h("input", { readonly: true, value: link, onfocus, "aria-label": "The link" }),
      h("p.note", hasKey ? FOR_GUESTS : FOR_MEMBERS),
      LOOPBACK.includes(location.hostname) && h("p.note", ONLY_HERE),
      !hasKey && table.private && h("p.note", "The table is private, so invite them by name too."),
      h(
        "div.controls",
        hasKey && h("button", { onclick: () => hall.attempt(stopLink) }, "Stop this link"),
        h("button.primary", { onclick: close, autofocus: true }, "Done"),
      ),
    );
  }

  function form({ table, awaited, declined }) {
    const list = (label, names) =>
      names.length > 0 &&
      h("p.note.invited", { key: label }, `${label}: `, h("bdi", names.join(", ")));
    const input = h("input", {
      name: "guest",
      required: true,
      maxlength: MAX_NAME,
      autocapitalize: "off",
      placeholder: "A player’s name",
      "aria-label": "A player to invite",
    });
    const onclick = () => hall.attempt(() => showLink(table));
    const hasAnswered = declined.includes(heldFor) || isSeated(table, heldFor);
    return h(
      "div.inviting",
      h("form.inline", { onsubmit }, input, h("button", "Invite"), !hasAnswered && outcome),
      list("Invited, no answer yet", awaited),
      list("Declined", declined),
      h("button", { onclick }, "Link and QR code"),
    );
  }

  return { form, dialog };
}
