// The tournaments, and the standings of one with their intervals.

import { h } from "parlour_web/dom.js";
import { grid, notFound, pages, sheet } from "parlour_web/hall/parts.js";
import { replayLink, scoresOf } from "parlour_web/hall/player.js";
import { playerLink } from "parlour_web/masthead.js";
import { resultTags } from "parlour_web/result.js";
import { panel } from "parlour_web/stage.js";
import { capital, number, plural, shownName, when } from "parlour_web/words.js";

const PAGE = 25;
const HEADINGS = ["Name", "Game", "~Entrants>", "State", "~Played", "~Opened"];
const NONE_YET = "There has been none yet. The operator opens one with parlour tournament.";
const ON_A_PHONE = ["place", "name", "mean", "interval", "ahead", "deals"];

export const tournamentsPage = (hall, id) => (id ? standingsPage(hall, id) : listPage(hall));

const progress = ({ played, games }) => `${number(played)} of ${plural(games, "game")}`;

function listPage(hall) {
  let tournaments = null;
  const row = (each) => [
    each.id,
    h("a", { href: `/tournaments/${each.id}` }, h("bdi", each.terms.name)),
    hall.titleOf(each.terms.game),
    each.terms.entrants.length,
    capital(each.state),
    progress(each),
    when(each.opened),
  ];
  return {
    title: () => "Tournaments",
    refresh: async () => ({ tournaments } = await hall.socket.ask("list_tournaments")),
    draw: () =>
      sheet("Tournaments", h("section.panel", grid(HEADINGS, tournaments?.map(row), NONE_YET))),
  };
}

/** The address of a tournament's page, showing only one entrant's games or only forfeits. */
function address(id, { entrant, forfeits } = {}) {
  const query = Object.entries({ entrant, forfeits }).filter(([, value]) => value);
  return `/tournaments/${id}${query.length ? `?${new URLSearchParams(query)}` : ""}`;
}

const entrantLink = (id, entrant) =>
  h("a.player", { href: address(id, { entrant }) }, h("bdi", entrant));

function standingsPage(hall, id) {
  const query = new URLSearchParams(location.search);
  const filter = { entrant: query.get("entrant"), forfeits: query.has("forfeits") };
  const games = pages(hall, "games", (after) =>
    hall.socket.ask("list_tournament_games", { tournament: id, ...filter, after, limit: PAGE }),
  );
  let standings = null;
  let wording = null;
  let behind = 0;
  let unknown = null;

  async function refresh() {
    try {
      const found = await hall.socket.ask("get_standings", { tournament: id });
      ({ standings, wording, behind = 0 } = found);
      await games.refresh();
    } catch (error) {
      if (error.code !== "unknown-tournament") throw error;
      unknown = error.message;
    }
  }

  const gameRow = ({ summary, entrants }) => [
    summary.id,
    [summary.id.split("-")[1], resultTags(summary.result)],
    scoresOf(summary, (seat) =>
      entrants[seat] ? entrantLink(id, entrants[seat]) : shownName(summary.players[seat]),
    ),
    replayLink(summary),
  ];

  function gamesPanel({ terms }) {
    const entrant = terms.entrants.find(({ name }) => name === filter.entrant);
    const link = (label, changes) => h("a", { href: address(id, changes) }, label);
    return panel(
      filter.forfeits ? "Forfeits" : "Games",
      entrant && h("p", h("b", h("bdi", entrant.name)), ", played by ", playerLink(entrant.player)),
      h(
        "p.links",
        (filter.entrant || filter.forfeits) && link("All games"),
        !filter.forfeits && link("Only forfeits", { ...filter, forfeits: true }),
      ),
      grid(["Deal", "Scores", ">"], games.items?.map(gameRow), "None yet."),
      games.moreButton(),
      h("p.note", "A game is listed once every table has played its deal."),
    );
  }

  function draw() {
    if (unknown) return notFound("No such tournament", unknown);
    if (!standings) return sheet("Tournament");
    const { tournament, deals, voided } = standings;
    const facts = [
      hall.titleOf(tournament.terms.game),
      capital(tournament.state),
      progress(tournament),
      `${plural(deals, "deal")} counted`,
      voided > 0 && `${voided} void`,
    ];
    const panels = [
      panel(
        "Standings",
        lag(standings, behind),
        standingsGrid(standings, wording.columns),
        h("p.note", wording.meaning),
        standings.notes.map((note) => h("p.note", note)),
      ),
      gamesPanel(tournament),
    ];
    const entrants = tournament.terms.entrants.map(({ name }) => entrantLink(id, name));
    return sheet(
      h("bdi", tournament.terms.name),
      h("p.quiet.lead", facts.filter(Boolean).join(" · ")),
      tournament.absent.length > 0 &&
        h("p.fault", `Not connected: ${tournament.absent.join(", ")}`),
      filter.entrant || filter.forfeits ? panels.reverse() : panels,
      panel("Entrants", h("p.links", entrants)),
    );
  }

  return { title: () => standings?.tournament.terms.name, refresh, draw };
}

function lag({ tournament, deals }, behind) {
  if (tournament.state === "done" && !behind) return null;
  return h(
    "p.lag",
    `These standings count only the ${plural(deals, "deal")} that every table has finished.`,
    behind > 0 && ` They were worked out ${plural(behind, "game")} ago, and will catch up.`,
  );
}

/** The gateway words every cell. This adds only the links, and a picture of each interval. */
function standingsGrid({ tournament, rows }, columns) {
  const ends = rows.flatMap((row) => row.interval ?? [row.mean]);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const along = (value) => `${most > least ? (100 * (value - least)) / (most - least) : 50}%`;
  const bar = ([low, high]) =>
    h("i", { style: { left: along(low), right: `calc(100% - ${along(high)})` } });
  const dot = (mean) => h("b", { style: { left: along(mean) } });
  const whisker = ({ mean, interval }) =>
    h("div.whisker", { "aria-hidden": true }, interval && bar(interval), dot(mean));
  const forfeitsLink = ({ name, forfeits }) => {
    const count = Object.values(forfeits).reduce((sum, each) => sum + each, 0);
    const href = address(tournament.id, { entrant: name, forfeits: true });
    return count > 0 && h("div.note", h("a.fault", { href }, plural(count, "forfeit")));
  };
  const cell = (key, text, row) => {
    if (key === "name") return [entrantLink(tournament.id, text), forfeitsLink(row)];
    return key === "interval" ? [whisker(row), h("span.note", text)] : text;
  };
  return grid(
    columns.map(({ key, heading }) => (ON_A_PHONE.includes(key) ? heading : `~${heading}`)),
    rows.map((row, at) => [row.name, ...columns.map(({ key, cells }) => cell(key, cells[at], row))]),
    "No deal is complete yet.",
  );
}
