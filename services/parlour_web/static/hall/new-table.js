// Opening a table.

import { h } from "parlour_web/dom.js";
import { check, field, select } from "parlour_web/hall/parts.js";
import { capital, housePlayer, spelled } from "parlour_web/words.js";

/** House bots do not mind waiting. */
const SLOW_CLOCK = { move: 600, bank: 3600, startup: 60 };

export async function openTable(hall, terms) {
  const { table } = await hall.socket.ask("create_table", { strict: false, ...terms });
  location.assign(`/tables/${table.id}`);
}

export function playTheHouse(hall, game) {
  const seats = [
    hall.socket.name,
    ...Array(game.default_players - 1).fill(housePlayer(game.default_bot)),
  ];
  return openTable(hall, { game: game.name, players: seats.length, seats, time: SLOW_CLOCK });
}

function optionField([name, schema]) {
  const props = { name: `option:${name}` };
  if (schema.type === "boolean") return check(spelled(name), { ...props, checked: schema.default });
  if (schema.enum)
    return field(
      spelled(name),
      select(
        props,
        schema.enum.map((value) => [value, spelled(String(value))]),
        schema.default,
      ),
    );
  return field(
    spelled(name),
    h("input", { ...props, placeholder: String(schema.default ?? ""), autocomplete: "off" }),
  );
}

/** An option left empty keeps its default. The hall checks the rest. */
function readOptions(game, { elements }) {
  const read = ({ type, checked, value }) => {
    if (type === "checkbox") return checked;
    const numbers = value.trim().split(/[\s,]+/);
    if (!numbers.every((word) => /^\d+$/.test(word))) return value.trim();
    return numbers.length > 1 ? numbers.map(Number) : Number(numbers[0]);
  };
  const options = Object.keys(game.options).map((name) => [name, read(elements[`option:${name}`])]);
  return Object.fromEntries(options.filter(([, value]) => value !== ""));
}

export function tableForm(game, open, close) {
  const onsubmit = (event) => {
    event.preventDefault();
    const form = event.target;
    const { players, games, move, bank, isPrivate, rated } = form.elements;
    const terms = {
      game: game.name,
      players: Number(players.value),
      options: readOptions(game, form),
      games: games.valueAsNumber,
      time: { move: move.valueAsNumber, bank: bank.valueAsNumber, startup: SLOW_CLOCK.startup },
      private: isPrivate.checked,
      rated: rated.checked,
      auto_start: false,
    };
    open(terms).catch((error) => (form.elements.problem.value = capital(error.message)));
  };
  const whole = (label, name, value, min) =>
    field(label, h("input", { type: "number", name, value, min, required: true }));
  return h(
    "dialog",
    {
      onclose: close,
      drawn: (dialog, isNew) => isNew && dialog.showModal(),
      "aria-label": "New table",
    },
    h(
      "form.terms",
      { onsubmit },
      h("h3", `A table of ${game.title}`),
      field(
        "Players",
        select(
          { name: "players" },
          game.players.map((count) => [count, count]),
          game.default_players,
        ),
      ),
      whole("Games", "games", 1, 1),
      whole("Seconds for a move", "move", 60, 1),
      whole("Seconds in the bank", "bank", 300, 0),
      check("Rated", { name: "rated", checked: true }),
      check("Private", { name: "isPrivate" }),
      Object.keys(game.options).length > 0 && h("h2", "The game’s options"),
      Object.entries(game.options).map(optionField),
      h("output.fault", { name: "problem" }),
      h(
        "div.controls",
        h("button", { type: "button", onclick: close }, "Cancel"),
        h("button.primary", "Open the table"),
      ),
    ),
  );
}
