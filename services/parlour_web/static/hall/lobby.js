// The lobby: the games on offer, the tables that are open, and the games lately finished.

import { h } from "parlour_web/dom.js";
import { hasSeatFor, joinTable } from "parlour_web/hall/invitations.js";
import { playTheHouse, tableForm } from "parlour_web/hall/new-table.js";
import { grid, pages, select, sheet } from "parlour_web/hall/parts.js";
import { finishedGames } from "parlour_web/hall/player.js";
import { opponents } from "parlour_web/hall/preferences.js";
import { rulesLink } from "parlour_web/hall/rules.js";
import { panel } from "parlour_web/stage.js";
import { plural, shownName } from "parlour_web/words.js";

const LEADS = {
  member: "Play the house’s bots at once, or open a table for friends and their bots.",
  guest: "As a guest, you join the tables that others open.",
  operator: "The operator hosts and watches. To play, sign in with an account.",
};
const PAGE = 25;
const OWN_PAGE = 5;
const HEADINGS = ["Game", "Players", "State", "~Watching>", ">"];

export function lobbyPage(hall) {
  let filter = "";
  let form = null;
  const listTables = (request) => hall.socket.ask("list_tables", request);
  const tables = pages(hall, "tables", (after) =>
    listTables({ game: filter || null, after, limit: PAGE }),
  );
  const own = pages(hall, "tables", (after) => {
    const player = hall.socket.name;
    return player ? listTables({ player, after, limit: OWN_PAGE }) : { tables: [] };
  });
  const isHosting = () => ["member", "operator"].includes(hall.socket.role);
  const finished = finishedGames(hall, {}, 8);
  const chooseNewTable = (game) => {
    form = game && tableForm(hall, game, () => chooseNewTable(null));
    hall.redraw();
  };

  function offer(game) {
    const { name, title, players } = game;
    const play = () => hall.attempt(() => playTheHouse(hall, game));
    const choose = () => chooseNewTable(game);
    const newTable = h("button", { onclick: choose, "aria-label": `New table of ${title}` }, "New table");
    const controls = {
      visitor: h("a.button", { href: "/sign-in" }, "Sign in to play"),
      member: [h("button.primary", { onclick: play, "aria-label": `Play ${title}` }, "Play"), newTable],
      operator: newTable,
    }[hall.socket.role];
    const seats =
      players.length > 1
        ? `${players[0]} to ${players.at(-1)} players`
        : plural(players[0], "player");
    return h(
      "article.offer",
      { key: name },
      h("div.emblem", { "aria-hidden": true }, game.emblem?.()),
      h("h3", title),
      h("p.note", game.blurb, game.blurb && h("br"), seats, " · ", rulesLink(game)),
      h("div.controls", controls),
    );
  }

  function row(table) {
    const { name } = hall.socket;
    const open = table.seats.filter((seat) => seat.kind === "open").length;
    const taken = table.seats.filter((seat) => seat.name);
    const company = Map.groupBy(taken, (seat) => seat.name);
    const isOwn =
      name &&
      !table.booted.includes(name) &&
      table.seats.some((seat) => seat.name === name && seat.kind !== "reserved");
    const state =
      table.state === "playing" ? "Playing" : open ? `${plural(open, "seat")} open` : "Waiting";
    const link = (label) =>
      h("a.button.small", { href: `/tables/${table.id}`, class: { primary: isOwn } }, label);
    const join =
      name &&
      hasSeatFor(table, name) &&
      h("button.small", { onclick: () => hall.attempt(() => joinTable(hall, table)) }, "Join");
    return [
      table.id,
      [h("b", hall.titleOf(table.game)), table.private && [" ", h("span.tag", "Private")]],
      [...company].map(([player, seats], index) => [
        index > 0 && ", ",
        h("bdi", shownName(player)),
        seats.length > 1 && `\u00A0×${seats.length}`,
      ]),
      [state, table.games > 1 && ` · game ${table.played + 1} of ${table.games}`],
      table.spectators.filter(Boolean).length,
      h("div.controls", isOwn ? link("Your seat") : [join, link("Watch")]),
    ];
  }

  const onchange = (event) => {
    filter = event.target.value;
    hall.attempt(tables.refresh);
  };
  const games = [
    ["", "All games"],
    ...[...hall.games.values()].map((game) => [game.name, game.title]),
  ];

  return {
    refresh: () => Promise.all([own.refresh(), tables.refresh(), finished.refresh()]),
    draw: () =>
      sheet(
        "Take a seat",
        h("p.quiet.lead", LEADS[hall.socket.role] ?? LEADS.member),
        own.items?.length > 0 &&
          panel("Your tables", grid(HEADINGS, own.items.map(row)), own.moreButton()),
        isHosting() && opponents(),
        h("div.offers", [...hall.games.values()].map(offer)),
        panel(
          "Tables",
          select({ "aria-label": "Game", class: { filter: true }, onchange }, games, filter),
          grid(HEADINGS, tables.items?.map(row), "No table is open."),
          tables.moreButton(),
        ),
        panel("Finished games", finished.draw()),
        hall.release &&
          h(
            "p.note",
            "To write a bot, install this hall’s release of Parlour: ",
            h("code", "pip install ", h("a", { href: hall.release }, hall.release)),
          ),
        form?.(),
      ),
  };
}
