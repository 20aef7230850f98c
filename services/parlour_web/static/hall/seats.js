// Who is at a table, and what one may do about it. The hall has the last word on each button.

import { h, range } from "parlour_web/dom.js";
import { applies } from "parlour_web/hall/new-table.js";
import { select } from "parlour_web/hall/parts.js";
import { level } from "parlour_web/hall/preferences.js";
import { rulesLink } from "parlour_web/hall/rules.js";
import { playerLink } from "parlour_web/masthead.js";
import {
  housePlayer,
  isHouse,
  number,
  plural,
  seatNumber,
  shownName,
  spelled,
} from "parlour_web/words.js";

const VISITOR = "parlour.visitor";
const KINDS = { reserved: "Reserved", abandoned: "Away" };
const EMPTY = ["open", "reserved"];
const MAX_LINKED_GAMES = 10;
const STAND_UP = "Stand up? A house bot plays for you, and you forfeit unless you come back.";

/** The label of a seat whose player is not sitting in it. */
export const seatKind = (table, seat) =>
  table.booted.includes(seat.name) ? "Booted" : KINDS[seat.kind];

export const isFull = ({ seats }) => seats.every(({ kind }) => kind === "player" || kind === "bot");

export const isSeated = ({ seats }, name) =>
  seats.some((seat) => seat.name === name && seat.kind === "player");

/** `act(type, fields)` returns a handler that sends that request about this table. */
export function seatList({ hall, table, act }) {
  const { name } = hall.socket;
  const isHost = isHostOf(table, hall.socket);
  const isWaiting = table.state === "waiting";
  const button = (label, onclick, primary) =>
    h("button.small", { key: label, onclick, class: { primary } }, label);

  const boot = (who) => () =>
    confirm(`Boot ${who}? They stay out until you readmit them.`) &&
    act("boot_player", { name: who })();

  function controls(seat, at) {
    if (!name || table.state === "done") return null;
    if (seat.name === name && seat.kind === "player")
      return button("Stand up", confirmedInPlay(table, act("watch_table"), STAND_UP));
    if (seat.name === name) {
      const label = seat.kind === "abandoned" ? "Return to your seat" : "Sit here";
      return button(label, act("join_table", { live: true }), true);
    }
    if (seat.kind === "open") {
      const sit = act("join_table", { seat: at, live: true });
      return [
        !isHouse(name) &&
          (isSeated(table, name) ? button("Move here", sit) : button("Sit here", sit, true)),
        isHost && botMenu(hall.games.get(table.game), at, act),
      ];
    }
    if (isHost && seat.kind === "player") return button("Boot", boot(seat.name));
    const question = seat.kind === "reserved" && `Stop keeping this seat for ${seat.name}?`;
    const open = confirmed(question, act("set_seat", { seat: at, kind: "open" }));
    return isHost && isWaiting && button("Open the seat", open);
  }

  const line = (seat, at) =>
    h(
      "li",
      { key: at, "data-seat": at },
      h("span.seat-number", seatNumber(at)),
      h(
        "span.occupant",
        seat.name ? playerLink(seat.name) : h("span.quiet", "Open"),
        [seatKind(table, seat), seat.name === table.host && seat.name && "Host"].map(
          (word) => word && h("small", word),
        ),
      ),
      h("span.controls", controls(seat, at)),
    );
  const spectator = (who) => {
    if (who === VISITOR) return h("span", "visitors");
    if (isHouse(who)) return h("span", shownName(who));
    const cross = h("button.link", { onclick: boot(who), "aria-label": `Boot ${who}` }, "✕");
    return h("span", playerLink(who), isHost && who !== name && [" ", cross]);
  };
  const spectators = table.spectators.filter(Boolean);
  const booted = (who) =>
    h(
      "p.note.scores",
      { key: who },
      h("span", playerLink(who), " was booted."),
      h("button.link", { onclick: act("invite_player", { name: who }) }, "Readmit"),
    );
  return [
    h("ul.seats", table.seats.map(line)),
    spectators.length > 0 && h("p.note.scores.spectators", "Watching:", spectators.map(spectator)),
    isHost && table.state !== "done" && table.booted.map(booted),
  ];
}

function botMenu(game, seat, act) {
  const onchange = (event) => act("set_seat", { seat, kind: "bot", name: event.target.value })();
  const bots = [...new Set([...Object.values(game.levels), ...game.bots])];
  const choices = bots.map((bot) => [bot, shownName(housePlayer(bot))]);
  const label = `Add a bot to seat ${seatNumber(seat)}`;
  const props = { "aria-label": label, class: { small: true }, onchange };
  return select(props, [["", "Add a bot"], ...choices], "");
}

const confirmed = (question, action) => () => (!question || confirm(question)) && action();

const confirmedInPlay = (table, action, question) =>
  confirmed(table.state === "playing" && question, action);

export const isHostOf = (table, { name, role }) =>
  role === "operator" || (Boolean(name) && name === table.host);

/** Whether a game begins as soon as the seats are full. A next table's first game does. */
export const startsByItself = (table) =>
  table.auto_start || (Boolean(table.previous_table) && table.played === 0);

/** Whether the players may start the next game, so that it does not wait for the host. */
export const playersStart = (table) =>
  table.players_continue && (table.played > 0 || Boolean(table.previous_table));

/** For someone who has no seat yet, at a table that has one for them. */
export function sitButton({ hall, table, act }) {
  const { name, role } = hall.socket;
  const isFree = (seat) => seat.kind === "open" || (seat.kind === "reserved" && seat.name === name);
  const maySit = name && role !== "operator" && !isSeated(table, name) && table.seats.some(isFree);
  const onclick = act("join_table", { live: true });
  return maySit && table.state === "waiting" && h("button.primary", { onclick }, "Take a seat");
}

export function startButton({ hall, table }) {
  const isHost = isHostOf(table, hall.socket);
  const empty = [...table.seats.keys()].filter((at) => EMPTY.includes(table.seats[at].kind));
  const awaited = table.seats.filter(({ kind }) => kind === "reserved").map(({ name }) => name);
  // The hall fills in with normal bots, and a table that starts by itself cannot wait for others.
  const start = async () => {
    if (awaited.length > 0 && !confirm(`Start without ${awaited.join(", ")}? A bot plays instead.`))
      return;
    const name = hall.games.get(table.game).levels[level()];
    for (const seat of level() === "normal" || startsByItself(table) || !isHost ? [] : empty)
      await hall.socket.ask("set_seat", { table: table.id, seat, kind: "bot", name });
    await hall.socket.ask("start_table", { table: table.id });
  };
  const mayStart = isHost || (playersStart(table) && isSeated(table, hall.socket.name));
  const label = isFull(table) ? "Start" : "Fill with bots and start";
  return (
    mayStart &&
    table.state === "waiting" &&
    h("button", { onclick: () => hall.attempt(start), class: { primary: !awaited.length } }, label)
  );
}

/** What is asked before a table is closed. Nothing is, if that costs nobody else anything. */
function closingQuestion(table) {
  if (table.state === "playing") return "Close the table, and end this game?";
  const hasCompany = table.seats.some(({ name }) => name && name !== table.host && !isHouse(name));
  if (table.played > 0) return `Close the table after ${table.played} of ${table.games} games?`;
  return hasCompany && "Close the table, and send its players away?";
}

export function hostControls(place) {
  const { hall, table, act } = place;
  if (!hall.socket.name || table.state === "done") return null;
  const isHost = isHostOf(table, hall.socket);
  const leave = () =>
    hall.attempt(async () => {
      await hall.socket.ask("leave_table", { table: table.id });
      hall.go("/");
    });
  const button = (label, onclick) =>
    h("button", { key: label, class: { small: table.state !== "waiting" }, onclick }, label);
  const forfeits = isSeated(table, hall.socket.name) && !place.programPlays;
  const askAndLeave = confirmedInPlay(table, leave, "Leave? You forfeit unless you come back.");
  const close = confirmed(closingQuestion(table), act("close_table"));
  return [
    isHost && place.inviting.form(place),
    h(
      "div.controls",
      !place.showsGame && startButton(place),
      button("Leave", forfeits ? askAndLeave : leave),
      isHost && button("Close the table", close),
    ),
  ];
}

export function terms({ hall, table }) {
  const game = hall.games.get(table.game);
  const isInForce = ([name, value]) => value && applies(game, name, table.seats.length);
  const options = Object.entries(table.options).filter(isInForce);
  const option = ([name, value]) => (value === true ? spelled(name) : `${spelled(name)} ${value}`);
  const words = [
    table.games > 1 &&
      (table.state === "playing"
        ? `Game ${table.played + 1} of ${table.games}`
        : `${table.played} of ${plural(table.games, "game")} played`),
    table.rated ? "Rated" : "Unrated",
    table.private && "Private",
    table.strict && "Strict",
    table.chosen_deal && "The host chose the deal",
    `${number(table.time.move)} s a move, ${number(table.time.bank)} s in the bank`,
    ...(table.state === "waiting" ? options.map(option) : []),
  ];
  const replay = (at) => h("a", { href: `/games/${table.id}-${at + 1}` }, `Game ${at + 1}`);
  return [
    h("p.note", words.filter(Boolean).join(" · "), " · ", rulesLink(game)),
    table.games > 1 &&
      table.played > 0 &&
      h("p.note.links", "Replays:", range(table.played).slice(-MAX_LINKED_GAMES).map(replay)),
  ];
}
