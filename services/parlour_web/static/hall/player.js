// A player's statistics and games.

import { h } from "parlour_web/dom.js";
import { grid, pages, sheet } from "parlour_web/hall/parts.js";
import { resultTags, seatOutcome } from "parlour_web/result.js";
import { panel } from "parlour_web/stage.js";
import { number, shownName, when } from "parlour_web/words.js";

export const STATS = ["Rating>", "Won>", "Lost>", "~Tied>", "~Forfeited>", "~Best score>"];

export const playerLink = (player) =>
  h("a.player", { href: `/players/${encodeURIComponent(player)}` }, h("bdi", shownName(player)));

/** The cells under `STATS`. A dash is "none yet", which is not zero. */
export function statsCells({ rating, results, high_score }) {
  const figures = [results?.wins, results?.losses, results?.ties, results?.forfeits, high_score];
  return [
    rating === null ? "–" : rating.toFixed(1).replace("-", "−"),
    ...figures.map((figure) => (figure === null || figure === undefined ? "–" : number(figure))),
  ];
}

export function finishedGames(hall, filter, limit) {
  const games = pages(hall, async (after) => {
    const listed = await hall.socket.ask("list_records", { ...filter, after, limit });
    return [listed.games, listed.next];
  });
  const row = (game) => [
    game.id,
    [h("b", hall.titleOf(game.game)), resultTags(game.result)],
    h(
      "span.scores",
      game.players.map((player, seat) =>
        h("span", playerLink(player), " ", seatOutcome(game.result.seats[seat])),
      ),
    ),
    when(game.started),
    h("a.button.small", { href: `/games/${game.id}` }, "Replay"),
  ];
  return {
    refresh: games.refresh,
    draw: () => [
      grid(
        ["Game", "Scores", "~Started", ">"],
        games.items?.map(row),
        "No game has been finished yet.",
      ),
      games.moreButton(),
    ],
  };
}

export function playerPage(hall, player) {
  const finished = finishedGames(hall, { player }, 25);
  let stats = null;
  async function readStats() {
    const found = [];
    for (const game of hall.games.keys())
      found.push(await hall.socket.ask("get_stats", { game, players: [player] }));
    stats = found;
  }
  const row = ({ stats: [own], ranked }) => [
    own.game,
    h("a", { href: `/leaders/${own.game}` }, hall.titleOf(own.game)),
    own.ranking ? `${own.ranking} of ${ranked}` : "–",
    ...statsCells(own),
  ];
  return {
    title: () => shownName(player),
    refresh: () => Promise.all([readStats(), finished.refresh()]),
    draw: () =>
      sheet(
        h("bdi", shownName(player)),
        panel("Statistics", grid(["Game", "Rank>", ...STATS], stats?.map(row))),
        panel("Games", finished.draw()),
      ),
  };
}
