// What a table shows before a game and after it.

import { h } from "parlour_web/dom.js";
import {
  hostControls,
  isFull,
  isHostOf,
  isSeated,
  playersStart,
  seatList,
  sitButton,
  startButton,
  startsByItself,
  terms,
} from "parlour_web/hall/seats.js";
import { standings, substitutions, verdict } from "parlour_web/result.js";
import { seatNames, shownName } from "parlour_web/words.js";

const NO_SEAT = ["not-waiting", "table-full"];
const GONE_ON =
  "The others have gone on without you. Watch their table? Its host can open a seat between games.";

export function waitingRoom(place) {
  const { hall, table } = place;
  const game = hall.games.get(table.game);
  const content = {
    waiting: () => [seatList(place), hostControls(place), awaitedStart(place)],
    playing: () => h("p", "Waiting for the game…"),
    done: () => h("p", "This table is closed."),
  };
  const total = place.runningTotal(table);
  const emblem = h("div.emblem", { "aria-hidden": true }, game.emblem?.());
  const heading = [emblem, h("h3", game.title), terms(place)];
  return h("section.stage", h("div.slate.waiting", heading, content[table.state](), total));
}

function awaitedStart({ hall, table }) {
  if (table.state !== "waiting") return null;
  const game = table.games > 1 ? `Game ${table.played + 1} of ${table.games}` : "The game";
  const host = table.host === hall.socket.name ? "you start" : `${shownName(table.host)} starts`;
  const starter = playersStart(table) ? "any of its players starts" : host;
  const when = startsByItself(table) && !isFull(table) ? "the seats are full" : `${starter} it`;
  return h("p.note", `${game} begins when ${when}.`);
}

/** Whoever comes between two games sees the last one's result, which does not name them. */
function latecomersPlace({ hall, table }) {
  const { name } = hall.socket;
  if (!name || table.state !== "waiting") return null;
  if (isSeated(table, name)) return h("p.latecomer", "You have a seat in the next game.");
  return !isHostOf(table, hall.socket) && h("p.latecomer", "You have no seat, and are watching.");
}

export function ending(place, game, view, buttons) {
  const { hall, table } = place;
  const { result, players, seat, game_id } = game;
  const names = seatNames(players);
  // After Play again, the table's numbers for its games are not those of the running total.
  const isNumbered = table.games > 1 && !table.previous_table;
  const name = isNumbered ? `Game ${game_id.split("-").at(-1)} of ${table.games}` : undefined;
  return h(
    "div.curtain",
    h(
      "div.slate.ending",
      h("h3", verdict(result, seat, name)),
      seat === null && latecomersPlace(place),
      game.ejected[seat] === "timeout" && h("p.fault", "You ran out of time."),
      standings(names, result, game.ejected),
      (table.games > 1 || table.previous_table) && place.runningTotal(table),
      hall.games.get(table.game).drawing.summary?.(view, names),
      substitutions(names, game.substituted),
      result.rated === false && h("p.note", "Unrated"),
      awaitedStart(place),
      table.next_table && h("p.note", "A table for the next game is open."),
      h("div.controls", afterwards(place, game), buttons),
    ),
  );
}

/** A table has only one next table, so all who play again meet there. */
export function afterwards(place, { game_id, seat }) {
  const { hall, table } = place;
  const again = async () => {
    try {
      const found = await hall.socket.ask("play_again", { table: table.id });
      hall.go(`/tables/${found.table.id}`);
    } catch (error) {
      if (!table.next_table || !NO_SEAT.includes(error.code)) throw error;
      if (confirm(GONE_ON)) hall.go(`/tables/${table.next_table}`);
    }
  };
  return [
    sitButton(place),
    startButton(place),
    table.state === "done" &&
      (seat !== null || table.host === hall.socket.name
        ? h("button.primary", { onclick: () => hall.attempt(again) }, "Play again")
        : table.next_table && h("a.button", { href: `/tables/${table.next_table}` }, "Watch on")),
    h("a.button", { href: `/games/${game_id}` }, "Replay"),
  ];
}
