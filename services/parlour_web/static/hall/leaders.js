import { h } from "parlour_web/dom.js";
import { grid, notFound, pages, sheet } from "parlour_web/hall/parts.js";
import { STATS, statsCells } from "parlour_web/hall/player.js";
import { playerLink } from "parlour_web/masthead.js";
import { panel } from "parlour_web/stage.js";

const HEADINGS = ["Rank", "Player", ...STATS];
const RATING_NOTE =
  "A rating is the estimate of skill, less three times its uncertainty. A newcomer has 0.";

export function leadersPage(hall, game = [...hall.games.keys()][0]) {
  if (!hall.games.has(game))
    return { draw: () => notFound("No such game", `this hall has no game '${game}'`) };
  const leaders = pages(hall, "stats", async (after) => {
    const offset = after ?? 0;
    const { stats, ranked } = await hall.socket.ask("get_leaderboard", { game, offset });
    const next = offset + stats.length;
    return { stats, next: stats.length && next < ranked ? next : null };
  });
  const tab = ({ name, title }) => {
    const marks = { class: { primary: name === game }, "aria-current": name === game && "page" };
    return h("a.button.small", { href: `/leaders/${name}`, ...marks }, title);
  };
  const row = (stats) => [
    stats.player,
    stats.ranking,
    playerLink(stats.player),
    ...statsCells(stats),
  ];
  return {
    title: () => "Leaderboards",
    refresh: leaders.refresh,
    draw: () =>
      sheet(
        "Leaderboards",
        h("nav.controls", { "aria-label": "Games" }, [...hall.games.values()].map(tab)),
        panel(
          hall.titleOf(game),
          grid(HEADINGS, leaders.items?.map(row), "Nobody has finished a rated game yet."),
          leaders.moreButton(),
          h("p.note", RATING_NOTE),
        ),
      ),
  };
}
