// Who is at a table, and what one may do about it. The hall has the last word on each button.

import { h } from "parlour_web/dom.js";
import { select } from "parlour_web/hall/parts.js";
import { playerLink } from "parlour_web/hall/player.js";
import { number, plural, spelled } from "parlour_web/words.js";

const VISITOR = "parlour.visitor";
const KINDS = { bot: "House bot", reserved: "Reserved", abandoned: "Away" };

/** `act(type, fields)` makes a handler that asks that of this table. */
export function seatList({ hall, table, act, hasArrived }) {
  const { name } = hall.socket;
  const isHost = name !== null && name === table.host;
  const isWaiting = table.state === "waiting";
  const button = (label, onclick, primary) =>
    h("button.small", { key: label, onclick, class: { primary } }, label);

  function controls(seat, at) {
    if (!name || table.state === "done") return null;
    if (seat.name === name && seat.kind === "player")
      return button(
        "Stand up",
        confirmedInPlay(
          table,
          act("watch_table"),
          "Stand up? A house bot plays for you, and you forfeit unless you come back.",
        ),
      );
    if (seat.name === name)
      return button(
        seat.kind === "abandoned" ? "Return to your seat" : "Sit here",
        act("join_table", { live: true }),
        true,
      );
    if (seat.kind === "open")
      return [
        button("Sit here", act("join_table", { seat: at, live: true }), true),
        isHost && botMenu(hall.games.get(table.game), at, act),
      ];
    if (isHost && seat.kind === "player")
      return button("Boot", act("boot_player", { name: seat.name }));
    return (
      isHost && isWaiting && button("Open the seat", act("set_seat", { seat: at, kind: "open" }))
    );
  }

  const line = (seat, at) =>
    h(
      "li",
      { key: at, "data-seat": at },
      h("span.seat-number", at),
      h(
        "span.occupant",
        seat.name ? playerLink(seat.name) : h("span.quiet", "Open"),
        [KINDS[seat.kind], seat.name === table.host && seat.name && "Host"].map(
          (word) => word && h("small", word),
        ),
      ),
      h("span.controls", controls(seat, at)),
    );
  const spectator = (who) =>
    who === VISITOR
      ? h("span", "visitors")
      : h(
          "span",
          playerLink(who),
          isHost &&
            who !== name && [
              " ",
              h(
                "button.link",
                { onclick: act("boot_player", { name: who }), "aria-label": `Boot ${who}` },
                "✕",
              ),
            ],
        );
  const spectators = table.spectators.filter(Boolean);
  const isPresent = [
    table.host,
    ...spectators,
    ...table.seats.map((seat) => seat.kind === "player" && seat.name),
  ].includes(name ?? VISITOR);
  return [
    h("ul.seats", table.seats.map(line)),
    !isPresent &&
      table.state !== "done" &&
      hasArrived &&
      h("p.fault", "You are not at this table."),
    spectators.length > 0 && h("p.note.scores.spectators", "Watching:", spectators.map(spectator)),
  ];
}

function botMenu(game, seat, act) {
  const onchange = (event) => act("set_seat", { seat, kind: "bot", name: event.target.value })();
  return select(
    { "aria-label": `Add a bot to seat ${seat}`, class: { small: true }, onchange },
    [["", "Add a bot"], ...game.bots.map((bot) => [bot, bot])],
    "",
  );
}

const confirmedInPlay = (table, action, question) => () =>
  (table.state !== "playing" || confirm(question)) && action();

export function hostControls({ hall, table, act }) {
  if (!hall.socket.name || table.state === "done") return null;
  const isHost = hall.socket.name === table.host;
  const isSeated = table.seats.some(
    (seat) => seat.name === hall.socket.name && seat.kind === "player",
  );
  const leave = () =>
    hall.attempt(async () => {
      await hall.socket.ask("leave_table", { table: table.id });
      location.assign("/");
    });
  const invite = (event) => {
    event.preventDefault();
    act("invite_player", { name: event.target.elements.guest.value })();
    event.target.reset();
  };
  const isWaiting = table.state === "waiting";
  const isFull = table.seats.every((seat) => seat.kind === "player" || seat.kind === "bot");
  return [
    isHost &&
      isWaiting &&
      h(
        "form.inline",
        { onsubmit: invite },
        h("input", {
          name: "guest",
          required: true,
          placeholder: "A player’s name",
          "aria-label": "A player to invite",
        }),
        h("button", "Invite"),
      ),
    h(
      "div.controls",
      isHost &&
        isWaiting &&
        h(
          "button.primary",
          { onclick: act("start_table") },
          isFull ? "Start" : "Fill with bots and start",
        ),
      h(
        "button",
        {
          class: { small: !isWaiting },
          onclick: isSeated
            ? confirmedInPlay(table, leave, "Leave? You forfeit unless you come back.")
            : leave,
        },
        "Leave",
      ),
      isHost &&
        h(
          "button",
          {
            class: { small: !isWaiting },
            onclick: confirmedInPlay(
              table,
              act("close_table"),
              "Close the table, and end this game?",
            ),
          },
          "Close the table",
        ),
    ),
  ];
}

export function terms(table) {
  const options = Object.entries(table.options).filter(([, value]) => value);
  const words = [
    table.games > 1 &&
      (table.state === "done"
        ? plural(table.played, "game")
        : `Game ${table.played + 1} of ${table.games}`),
    table.rated ? "Rated" : "Unrated",
    table.private && "Private",
    table.strict && "Strict",
    table.chosen_deal && "The host chose the deal",
    `${number(table.time.move)} s a move, ${number(table.time.bank)} s in the bank`,
    ...(table.state === "waiting"
      ? options.map(([name, value]) =>
          value === true ? spelled(name) : `${spelled(name)} ${value}`,
        )
      : []),
  ];
  return h("p.note", words.filter(Boolean).join(" · "));
}
