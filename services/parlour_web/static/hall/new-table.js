// Opening a table.

import { h, range } from "parlour_web/dom.js";
import { check, explained, field, modal, select } from "parlour_web/hall/parts.js";
import { level, practises } from "parlour_web/hall/preferences.js";
import { fullSentence, housePlayer, number, seatNumber, spelled } from "parlour_web/words.js";

/** A generous clock, for games against house bots. */
const SLOW_CLOCK = { move: 600, bank: 3600, startup: 60 };
const MAX_GAMES = 10_000;
const MAX_SECONDS = 86_400;

async function openTable(hall, terms) {
  const request = { strict: false, ...terms };
  const { table } = await hall.socket.ask("create_table", request);
  hall.go(`/tables/${table.id}`);
}

export function playTheHouse(hall, game) {
  const bots = Array(game.default_players - 1).fill(housePlayer(game.levels[level()]));
  const seats = [hall.socket.name, ...bots];
  const terms = { game: game.name, players: seats.length, seats, time: SLOW_CLOCK };
  return openTable(hall, { ...terms, rated: !practises() });
}

const limits = (least, most) => `From ${number(least)} to ${number(most)}.`;

/** Whether an option means anything at a table of this size. */
export const applies = (game, option, players) =>
  game.optionPlayers?.[option]?.includes(players) ?? true;

const optionsAt = (game, players) =>
  Object.keys(game.options).filter((option) => applies(game, option, players));

function optionField(game, name, players) {
  const [schema, props] = [game.options[name], { name: `option:${name}` }];
  const label = game.optionLabel?.[name] ?? spelled(name);
  const help = game.optionHelp?.[name] ?? schema.description;
  if (game.seatOptions?.includes(name)) {
    const seats = range(players).map((seat) => [seat, `Seat ${seatNumber(seat)}`]);
    return explained(field(label, select(props, [["", "None"], ...seats], "")), help);
  }
  if (schema.type === "boolean")
    return explained(check(label, { ...props, checked: schema.default }), help);
  if (schema.enum) {
    const choices = schema.enum.map((value) => [value, spelled(String(value))]);
    return explained(field(label, select(props, choices, schema.default)), help);
  }
  const bounded = [schema, ...(schema.anyOf ?? [])].find((each) => each.maximum !== undefined);
  const placeholder = String(schema.default ?? "");
  return explained(
    field(label, h("input", { ...props, placeholder, autocomplete: "off" })),
    [help, bounded && limits(bounded.minimum ?? 0, bounded.maximum)].filter(Boolean).join(" "),
  );
}

/** An option left empty keeps its default. The hall checks the rest. */
function readOptions(names, { elements }) {
  const read = ({ type, checked, value }) => {
    if (type === "checkbox") return checked;
    const numbers = value.trim().split(/[\s,]+/);
    if (!numbers.every((word) => /^\d+$/.test(word))) return value.trim();
    return numbers.length > 1 ? numbers.map(Number) : Number(numbers[0]);
  };
  const options = names.map((name) => [name, read(elements[`option:${name}`])]);
  return Object.fromEntries(options.filter(([, value]) => value !== ""));
}

/** Returns the function that draws the form. */
export function tableForm(hall, game, close) {
  let players = game.default_players;
  let problem = null;
  const onsubmit = (event) => {
    event.preventDefault();
    const form = event.target;
    const { games, move, bank, isPrivate, rated, sits } = form.elements;
    const terms = {
      game: game.name,
      players,
      options: readOptions(optionsAt(game, players), form),
      games: games.valueAsNumber,
      time: { move: move.valueAsNumber, bank: bank.valueAsNumber, startup: SLOW_CLOCK.startup },
      private: isPrivate.checked,
      rated: rated.checked,
      seats: sits?.checked ? [hall.socket.name] : [],
      auto_start: false,
      players_continue: true,
    };
    openTable(hall, terms)
      .catch((error) => (problem = fullSentence(error.message)))
      .then(hall.redraw);
  };
  const resize = (event) => {
    players = Number(event.target.value);
    hall.redraw();
  };
  const whole = (label, name, value, min, max, help) =>
    explained(
      field(label, h("input", { type: "number", name, value, min, max, required: true })),
      `${help} ${limits(min, max)}`,
    );
  const counts = game.players.map((count) => [count, count]);
  const cancel = h("button", { type: "button", onclick: close }, "Cancel");
  const buttons = h("div.controls", cancel, h("button.primary", "Open the table"));
  const option = (name) => h("div", { key: name }, optionField(game, name, players));
  const form = () =>
    h(
      "form.terms",
      { onsubmit },
      h("h3", `A table of ${game.title}`),
      explained(
        field("Players", select({ onchange: resize }, counts, players)),
        "House bots fill the seats that nobody takes.",
      ),
      whole("Games", "games", 1, 1, MAX_GAMES, "Their scores are added up."),
      whole("Seconds for a move", "move", 60, 1, MAX_SECONDS, "After that, the bank runs."),
      whole("Seconds in the bank", "bank", 300, 0, MAX_SECONDS, "For the whole game."),
      explained(
        check("Rated", { name: "rated", checked: !practises() }),
        "It counts in the statistics, and has no hints.",
      ),
      explained(check("Private", { name: "isPrivate" }), "Only those whom you invite see it."),
      hall.socket.role !== "operator" &&
        explained(check("I play too", { name: "sits", checked: true }), "Or else you host and watch."),
      Object.keys(game.options).length > 0 && h("h2", "The game’s options"),
      optionsAt(game, players).map(option),
      h("div.submit", h("output.fault", problem), buttons),
    );
  return () => modal("dialog", "New table", close, form());
}
