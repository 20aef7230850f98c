// What a table shows before a game and after it.

import { h } from "parlour_web/dom.js";
import {
  hostControls,
  isFull,
  playersStart,
  seatList,
  startButton,
  startsByItself,
  terms,
} from "parlour_web/hall/seats.js";
import { standings, substitutions, verdict } from "parlour_web/result.js";
import { seatNames, shownName } from "parlour_web/words.js";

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

export function ending(place, game, view, buttons) {
  const { hall, table } = place;
  const { result, players, seat, game_id } = game;
  const names = seatNames(players);
  const name = table.games > 1 ? `Game ${game_id.split("-").at(-1)} of ${table.games}` : undefined;
  return h(
    "div.curtain",
    h(
      "div.slate.ending",
      h("h3", verdict(result, seat, name)),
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
    const found = await hall.socket.ask("play_again", { table: table.id });
    hall.go(`/tables/${found.table.id}`);
  };
  return [
    startButton(place),
    table.state === "done" &&
      (seat !== null || table.host === hall.socket.name
        ? h("button.primary", { onclick: () => hall.attempt(again) }, "Play again")
        : table.next_table && h("a.button", { href: `/tables/${table.next_table}` }, "Watch on")),
    h("a.button", { href: `/games/${game_id}` }, "Replay"),
  ];
}
