// What a table shows before a game and after it.

import { h } from "parlour_web/dom.js";
import { openTable } from "parlour_web/hall/new-table.js";
import { hostControls, seatList, terms } from "parlour_web/hall/seats.js";
import { standings, verdict } from "parlour_web/result.js";
import { isHouse, seatNames } from "parlour_web/words.js";

const UNHEARD =
  "If nothing comes, a bot may be connected under your name: an account is heard on one connection at a time. Sign out to watch it as a visitor.";

export function waitingRoom(place) {
  const { hall, table, hasArrived } = place;
  const game = hall.games.get(table.game);
  const content = {
    waiting: () => [seatList(place), hostControls(place)],
    playing: () => [
      h("p", "Waiting for the game…"),
      hasArrived && hall.socket.name && h("p.note", UNHEARD),
    ],
    done: () => h("p", "This table is closed."),
  };
  return h(
    "section.stage",
    h(
      "div.slate.waiting",
      h("div.emblem", { "aria-hidden": true }, game.emblem?.()),
      h("h3", game.title),
      terms(table),
      content[table.state](),
    ),
  );
}

export function ending(place, game, dismiss) {
  const { result, players, seat } = game;
  const controls = h(
    "div.controls",
    afterwards(place, game),
    h("button", { onclick: dismiss }, "See the table"),
  );
  return h(
    "div.curtain",
    h(
      "div.slate.ending",
      h("h3", verdict(result, seat)),
      standings(seatNames(players), result),
      result.rated === false && h("p.note", "Unrated"),
      controls,
    ),
  );
}

/** To play again is to open a table like this one, with the other people's seats reserved. */
export function afterwards({ hall, table }, { game_id, players, seat }) {
  const { game, options, time, rated } = table;
  const seats = players.map((player) =>
    isHouse(player) || player === hall.socket.name ? player : null,
  );
  const reserved = players.filter((_, at) => seats[at] === null);
  const again = () =>
    openTable(hall, {
      game,
      players: players.length,
      options,
      time,
      rated,
      private: table.private,
      seats,
      reserved,
    });
  return [
    table.state === "done" &&
      seat !== null &&
      h("button.primary", { onclick: () => hall.attempt(again) }, "Play again"),
    h("a.button", { href: `/games/${game_id}` }, "Replay"),
  ];
}
