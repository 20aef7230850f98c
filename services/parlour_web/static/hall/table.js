// A live table: the game, the seats and the chat.

import { h } from "parlour_web/dom.js";
import { openTable } from "parlour_web/hall/founding.js";
import { confirms, pace, preferences } from "parlour_web/hall/preferences.js";
import { Projector } from "parlour_web/hall/projector.js";
import { hostControls, seatList, terms } from "parlour_web/hall/seats.js";
import { followEnd, log, narrator, panel, sceneOf, stage, standings } from "parlour_web/stage.js";
import { isHouse, seatNames } from "parlour_web/words.js";

const CHAT_LINES = 200;
const SILENCE_MS = 6000;

export function tablePage(hall, id) {
  const projector = new Projector(pace, hall.redraw);
  const act = (type, fields) => () => hall.attempt(() => hall.line.ask(type, { table: id, ...fields }));
  const memory = {};
  let table = null;
  let chat = [];
  let since = 0;
  let dismissed = null;
  /** What has been done about the open turn. */
  let attempt = {};
  let usesKeys = false;

  document.onkeydown = () => (usesKeys = true);
  document.onpointerdown = () => (usesKeys = false);
  setInterval(() => table?.state === "playing" && hall.redraw(), 1000);

  function hear(message) {
    if (message.type === "welcome") attempt = {};
    if (message.type === "seating") [table, since] = [message.table, performance.now()];
    if (message.type === "progress") projector.add(message);
    if (message.type === "refusal") Object.assign(attempt, { objection: message.message, isSent: false, pending: null });
    if (message.type === "chat") {
      const lines = new Map([...chat, ...message.lines].map((line) => [line.number, line]));
      chat = [...lines.values()].sort((one, other) => one.number - other.number).slice(-CHAT_LINES);
    }
  }

  function openTurn() {
    const { game } = projector;
    const turn = projector.isUpToDate && game?.turn;
    const key = turn && `${game.game_id} ${turn.number}`;
    if (turn && attempt.key !== key) attempt = { key, draft: {} };
    return turn && !attempt.isSent && hall.line.isOpen ? turn : null;
  }

  function revise(changes) {
    Object.assign(attempt, { objection: null, pending: null }, changes);
    hall.redraw();
  }

  function play(move) {
    const turn = openTurn();
    if (!turn) return;
    if (confirms() && attempt.pending !== move) return revise({ pending: move });
    hall.line.send({ type: "move", turn: turn.number, move });
    projector.hurry();
    revise({ isSent: true });
  }

  function currentScene(turn) {
    const { game, frame, isUpToDate } = projector;
    const away = (seat) => game.game_id === table.game_id && table.seats[seat].kind === "abandoned";
    return sceneOf(frame, {
      seat: game.seat,
      names: seatNames(game.players),
      absences: game.players.map((_, seat) => (game.ejected.includes(seat) ? "Ejected" : away(seat) && "Away")),
      actor: isUpToDate ? game.actor : frame.view.actor,
      secondsLeft: isUpToDate && game.actor >= 0 && !isHouse(game.players[game.actor]) ? projector.secondsLeft : null,
      legal: turn?.legal ?? [],
      pending: turn && attempt.pending,
      draft: turn ? attempt.draft : {},
      memory,
      play,
      explain: (move) => hall.line.send({ type: "explain", move }),
      object: (objection) => revise({ objection }),
      redraw: () => revise(),
    });
  }

  function caption(turn, tell) {
    const line = (props, ...content) => h("p.caption", { role: "status", ...props }, content);
    if (attempt.objection) return line({ class: { fault: true } }, h("span", tell(attempt.objection)));
    if (turn && attempt.pending) {
      const buttons = [h("button.small.primary", { onclick: () => play(attempt.pending) }, "Confirm"), h("button.small", { onclick: () => revise() }, "Cancel")];
      return line({ class: { asking: true } }, h("span", "Play ", tell(attempt.pending), "?"), buttons);
    }
    if (turn) return line({ class: { asking: true }, "data-turn": turn.number, drawn: takeFocus }, h("span", h("b", "Your turn: "), turn.prompt, "."));
    return line({}, h("span", tell(projector.frame.says)));
  }

  /** A player at the keyboard finds the focus on a legal move, unless they are typing elsewhere. */
  function takeFocus() {
    const focused = document.activeElement;
    const isFree = focused === document.body || (focused.closest(".stage") && !focused.matches("input, [data-choice]"));
    if (usesKeys && !attempt.hasFocus && isFree) document.querySelector(".stage [data-choice]")?.focus({ preventScroll: true });
    attempt.hasFocus = true;
  }

  function ending({ game_id, outcome, players, seat }) {
    const again = { game: table.game, players: players.length, options: table.options, time: table.time, private: table.private, rated: table.rated };
    const seats = players.map((player) => (isHouse(player) || player === hall.line.name ? player : null));
    const reserved = players.filter((_, at) => seats[at] === null);
    const dismiss = () => {
      dismissed = game_id;
      hall.redraw();
    };
    return h(
      "div.curtain",
      h(
        "div.slate.ending",
        h("h3", outcome.aborted ? `Cut short: ${outcome.aborted}` : outcome.places[seat] === 1 ? "You win" : "The game is over"),
        standings(seatNames(players), outcome.scores, outcome.places),
        h(
          "div.controls",
          table.state === "done" && seat !== null && h("button.primary", { onclick: () => hall.attempt(() => openTable(hall, { ...again, seats, reserved })) }, "Play again"),
          h("a.button", { href: `/games/${game_id}` }, "Replay"),
          h("button", { onclick: dismiss }, "See the table"),
        ),
      ),
    );
  }

  function idle(game) {
    const isDeaf = table.state === "playing" && performance.now() - since > SILENCE_MS;
    const news = { done: "This table is closed.", playing: isDeaf && "Nothing is coming through. Is a bot connected under your name? An account is heard on one connection at a time." };
    const place = { hall, table, act };
    return h(
      "section.stage",
      h("div.slate.waiting", h("div.emblem", { "aria-hidden": true }, game.emblem?.()), h("h3", game.title), terms(table), table.state === "waiting" ? [seatList(place), hostControls(place)] : h("p", news[table.state])),
    );
  }

  function chatPanel() {
    const onsubmit = (event) => {
      event.preventDefault();
      const { text } = event.target.elements;
      const said = text.value;
      hall.attempt(async () => {
        await hall.line.ask("say", { table: id, text: said });
        if (text.value === said) text.value = "";
      });
    };
    const line = ({ number, player, text }) => h("li", { key: number }, h("b", h("bdi", player)), " ", h("bdi", text));
    const form = h("form.inline", { onsubmit }, h("input", { name: "text", required: true, maxlength: 500, autocomplete: "off", "aria-label": "Say something", placeholder: "Say something" }), h("button", "Send"));
    return panel("Chat", h("ol.log.chat", { role: "log", "aria-label": "Chat", tabindex: 0, drawn: followEnd }, chat.map(line)), table.state !== "done" && (hall.line.name ? form : h("p.note", "Sign in to chat.")));
  }

  function draw() {
    if (!table) return h("main.sheet", hall.line.hasGivenUp && h("a", { href: "/" }, "Back to the lobby"));
    const game = hall.games.get(table.game);
    const place = { hall, table, act };
    const turn = openTurn();
    const scene = projector.frame && currentScene(turn);
    const tell = scene && narrator(game.drawing, scene.names);
    const isOver = scene && projector.isUpToDate && projector.game.outcome && dismissed !== projector.game.game_id;
    return h(
      "main.room",
      h("div.floor", scene ? [stage(game.drawing, scene, isOver && ending(projector.game)), caption(turn, tell)] : idle(game)),
      h(
        "aside.sidebar",
        (scene || table.state !== "waiting") && panel(game.title, seatList(place), terms(table), hostControls(place)),
        scene && panel("Moves", log(projector.lines, tell)),
        chatPanel(),
        preferences(Boolean(hall.line.name)),
      ),
    );
  }

  return { hear, draw, title: () => table && `${openTurn() ? "Your turn · " : ""}${hall.titleOf(table.game)}` };
}
