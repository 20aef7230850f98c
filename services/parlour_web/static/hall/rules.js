// A game's rules in brief, from its drawing, and those that its referee holds players to.

import { h } from "parlour_web/dom.js";
import { notFound, sheet } from "parlour_web/hall/parts.js";
import { panel } from "parlour_web/stage.js";
import { sentence } from "parlour_web/words.js";

export function rulesLink({ name, title }) {
  const props = { href: `/rules/${name}`, target: "_blank", "aria-label": `Rules of ${title}` };
  return h("a", props, "Rules");
}

export function rulesPage(hall, name) {
  const game = hall.games.get(name);
  if (!game) return { draw: () => notFound("No such game", `this hall has no game '${name}'`) };
  const paragraph = (text) => h("p", sentence(text, []));
  return {
    title: () => `Rules of ${game.title}`,
    draw: () =>
      sheet(
        `Rules of ${game.title}`,
        game.rules && panel("In brief", game.rules.map(paragraph)),
        panel("What the referee checks", game.contracts.map(paragraph)),
      ),
  };
}
