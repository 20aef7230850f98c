// The games of a table added up, through Play again too: at the table, and on a page of their own.

import { h } from "parlour_web/dom.js";
import { notFound, sheet } from "parlour_web/hall/parts.js";
import { panel } from "parlour_web/stage.js";
import { number, ordinal, plural, seatNumber, shownName, when } from "parlour_web/words.js";

const RETRY_MS = 3000;

/** A house bot with several seats is told apart by the seat that it last had. */
function nameOf({ player, seat }, { totals }) {
  const isAlone = totals.filter((each) => each.player === player).length === 1;
  return h("bdi", shownName(player), !isAlone && ` ${seatNumber(seat)}`);
}

function totalsTable(found) {
  const line = (total) =>
    h(
      "tr",
      { class: { winner: total.place === 1 } },
      h("td.place", ordinal(total.place)),
      h("td", nameOf(total, found)),
      h("td.figure.note", total.games < found.games.length && `in ${plural(total.games, "game")}`),
      h("td.figure", h("b", number(total.score))),
    );
  return h("table.totals", { "aria-label": "Running total" }, h("tbody", found.totals.map(line)));
}

const extent = ({ games, is_whole }) =>
  `${is_whole ? "after" : "of the last"} ${plural(games.length, "game")}`;

/** Returns the function that draws a table's total. The hall is asked only while it shows. */
export function runningTotal(hall) {
  let found = null;
  let askedAfter = null;
  let isAsking = false;

  async function ask({ id, played }) {
    isAsking = true;
    try {
      found = await hall.socket.ask("get_sheet", { table: id });
      askedAfter = played;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    isAsking = false;
    hall.redraw();
  }

  return (table) => {
    if (table.played === 0 && !table.previous_table) return null;
    if (askedAfter !== table.played && !isAsking) ask(table);
    const link = h("a", { href: `/sheets/${table.id}`, target: "_blank" }, "Every game’s scores");
    return (
      found &&
      h("section.running", h("h2", `Total ${extent(found)}`), totalsTable(found), h("p.note", link))
    );
  };
}

export function sheetPage(hall, id) {
  let found = null;
  let unknown = null;

  async function refresh() {
    try {
      [found, unknown] = [await hall.socket.ask("get_sheet", { table: id }), null];
    } catch (error) {
      if (error.code !== "unknown-table") throw error;
      unknown = error.message;
    }
  }

  function gamesTable({ games, totals, records }) {
    const figure = (score) => h("td.figure", score === null ? "–" : number(score));
    const row = (game, at) => {
      const label = `Game ${at + 1}`;
      const name = records.includes(game.id) ? h("a", { href: `/games/${game.id}` }, label) : label;
      return h("tr", h("td", name), totals.map(({ scores }) => figure(scores[at])));
    };
    return h(
      "table",
      { "aria-label": "Scores by game" },
      h("thead", h("tr", h("td"), totals.map((total) => h("th.figure", nameOf(total, found))))),
      h("tbody", games.map(row)),
      h("tfoot", h("tr", h("td", "Total"), totals.map(({ score }) => figure(score)))),
    );
  }

  function draw() {
    if (unknown) return notFound("No such table", unknown, { offersSignIn: !hall.socket.name });
    if (!found) return sheet("Score sheet");
    const [first] = found.games;
    return sheet(
      `${hall.titleOf(found.game)}: the score sheet`,
      h("p.quiet.lead", first ? when(first.started) : "No game has been finished yet."),
      first && [
        panel(`Total ${extent(found)}`, totalsTable(found)),
        panel(
          "Games",
          h("div.by-game", { tabindex: 0 }, gamesTable(found)),
          h("p.note", "A dash is a game that the player missed or did not finish."),
        ),
      ],
      h(
        "div.controls",
        h("a.button", { href: `/sheets/${id}.csv`, download: true }, "Download as CSV"),
        h("a.button", { href: `/tables/${id}` }, "The table"),
      ),
    );
  }

  return { title: () => "Score sheet", refresh, draw };
}
