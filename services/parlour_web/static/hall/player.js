// A player's statistics and games.

import { h } from "parlour_web/dom.js";
import { grid, notFound, pages, sheet } from "parlour_web/hall/parts.js";
import { playerLink } from "parlour_web/masthead.js";
import { countsAs, resultTags, seatOutcome } from "parlour_web/result.js";
import { panel } from "parlour_web/stage.js";
import { number, plural, shownName, when } from "parlour_web/words.js";

export const STATS = ["Rating>", "Won>", "Lost>", "Tied>", "Forfeits>", "~Best score>"];
const GAME_HEADINGS = ["Game", "Scores", "~Started", ">"];

/** The cells under `STATS`. A dash is "none yet", which is not zero. */
export function statsCells({ rating, results, high_score }) {
  const figures = [results?.wins, results?.losses, results?.ties, results?.forfeits, high_score];
  return [
    rating === null ? "–" : rating.toFixed(1).replace("-", "−"),
    ...figures.map((figure) => (figure === null || figure === undefined ? "–" : number(figure))),
  ];
}

/** A game's players with their scores. `link(seat)` draws a name. */
export function scoresOf(game, link = (seat) => playerLink(game.players[seat])) {
  const seat = (outcome, at) =>
    h(
      "span",
      { class: { winner: outcome.outcome === "win" } },
      link(at),
      " ",
      seatOutcome(outcome),
      !outcome.cause &&
        game.substituted[at] > 0 &&
        h("span.note", ` (${plural(game.substituted[at], "move")} made for them)`),
    );
  return h("span.scores", game.result.seats.map(seat));
}

export const replayLink = (game) => h("a.button.small", { href: `/games/${game.id}` }, "Replay");

export function finishedGames(hall, filter, limit) {
  const games = pages(hall, "games", (after) =>
    hall.socket.ask("list_records", { ...filter, after, limit }),
  );
  const own = (game) =>
    game.players.map(
      (player, seat) => player === filter.player && h("div.outcome", countsAs(game.result, seat)),
    );
  const row = (game) => [
    game.id,
    [h("b", hall.titleOf(game.game)), resultTags(game.result), own(game)],
    scoresOf(game),
    when(game.started),
    replayLink(game),
  ];
  return {
    refresh: games.refresh,
    has: (player) => games.items?.some((game) => game.players.includes(player)),
    draw: () => [
      grid(GAME_HEADINGS, games.items?.map(row), "No game has been finished yet."),
      games.moreButton(),
    ],
  };
}

export function playerPage(hall, player) {
  const filter = { player };
  const finished = finishedGames(hall, filter, 25);
  let stats = null;
  async function refresh() {
    const found = [];
    for (const game of hall.games.keys())
      found.push(await hall.socket.ask("get_stats", { game, players: [player] }));
    player = filter.player = found[0].stats[0].player; // as the account spells it
    await finished.refresh();
    stats = found;
  }
  const row = ({ stats: [own], ranked }) => [
    own.game,
    [
      h("a", { href: `/leaders/${own.game}` }, hall.titleOf(own.game)),
      own.ranking && h("div.note", `${own.ranking} of ${ranked}`),
    ],
    ...statsCells(own),
  ];
  const signOut = () => hall.attempt(() => hall.signOut("?everywhere"));

  function draw() {
    if (stats?.every(({ unknown }) => unknown) && !finished.has(player))
      return notFound("No such player", `nobody here is called '${player}'`);
    const isOwn = player === hall.socket.name;
    return sheet(
      h("bdi", shownName(player)),
      panel(
        "Statistics",
        grid(["Game", ...STATS], stats?.map(row)),
        h(
          "p.note",
          "Unrated games are not counted.",
          !isOwn && " Private games are, though only their players see them below.",
        ),
      ),
      panel("Games", finished.draw()),
      isOwn &&
        h(
          "div.controls",
          hall.socket.role === "member" && h("a.button", { href: "/password" }, "Change the password"),
          h("button", { onclick: signOut }, "Sign out of every browser"),
        ),
    );
  }

  return { title: () => shownName(player), refresh, draw };
}
