// The tournaments, and the standings of one with their intervals.

import { h } from "parlour_web/dom.js";
import { grid, sheet } from "parlour_web/hall/parts.js";
import { panel } from "parlour_web/stage.js";
import { capital, number, plural, signed, when } from "parlour_web/words.js";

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
      sheet(
        "Tournaments",
        h(
          "section.panel",
          grid(
            ["Name", "Game", "~Entrants>", "State", "~Played", "~Opened"],
            tournaments?.map(row),
            "There has been none yet. The operator opens one with parlour tournament.",
          ),
        ),
      ),
  };
}

function standingsPage(hall, id) {
  let standings = null;
  return {
    title: () => standings?.tournament.terms.name,
    refresh: async () => ({ standings } = await hall.socket.ask("get_standings", { tournament: id })),
    draw() {
      if (!standings) return sheet("Tournament");
      const { tournament, deals, voided } = standings;
      const facts = [
        hall.titleOf(tournament.terms.game),
        capital(tournament.state),
        progress(tournament),
        `${plural(deals, "deal")} counted`,
        voided > 0 && `${voided} void`,
      ];
      return sheet(
        h("bdi", tournament.terms.name),
        h("p.quiet.lead", facts.filter(Boolean).join(" · ")),
        tournament.absent.length > 0 &&
          h("p.fault", `Not connected: ${tournament.absent.join(", ")}`),
        panel("Standings", standingsGrid(standings), h("p.note", legend(standings))),
      );
    },
  };
}

function standingsGrid({ rows, measure, relative }) {
  const figure = (value) =>
    measure === "wins"
      ? `${(relative ? signed : number)(Math.round(1000 * value) / 10)} %`
      : (relative ? signed : number)(value);
  const ends = rows.flatMap((row) => row.interval ?? [row.mean]);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const along = (value) => `${most > least ? (100 * (value - least)) / (most - least) : 50}%`;
  const whisker = ({ mean, interval }) =>
    h(
      "div.whisker",
      { "aria-hidden": true },
      interval &&
        h("i", {
          style: { left: along(interval[0]), right: `calc(100% - ${along(interval[1])})` },
        }),
      h("b", { style: { left: along(mean) } }),
    );
  const row = (each) => [
    each.name,
    each.places[0] === each.places[1] ? each.place : `${each.place} (${each.places.join("–")})`,
    [
      h("bdi", each.name),
      each.apart && [" ", h("span.tag", { title: "Really stronger than the next" }, "Clear")],
    ],
    figure(each.mean),
    [whisker(each), h("span.note", each.interval?.map(figure).join(" to ") ?? "too few deals")],
    number(each.games),
    Object.entries(each.forfeits)
      .map(([contract, count]) => `${count} ${contract}`)
      .join(", ") || "–",
    `${number(each.thinking_ms)} ms`,
  ];
  return grid(
    [
      "Place",
      "Entrant",
      measure === "wins" ? "Wins>" : "Mean>",
      "95 % interval",
      "~Games>",
      "~Forfeits",
      "~A move>",
    ],
    rows.map(row),
    "No deal is complete yet.",
  );
}

function legend({ lowest_wins, relative }) {
  return [
    relative &&
      "A figure is the difference, for one game, from the others who held the same seat. ",
    lowest_wins && "Lower is better. ",
    "Brackets give the places that the results leave open. “Clear” marks an entrant who is really stronger than the next.",
  ];
}
