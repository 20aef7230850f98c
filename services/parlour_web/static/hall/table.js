// A live table: the game, the seats and the chat.

import { h } from "parlour_web/dom.js";
import { chatAt } from "parlour_web/hall/chat.js";
import { afterwards, ending, waitingRoom } from "parlour_web/hall/between-games.js";
import { confirms, pace, preferences } from "parlour_web/hall/preferences.js";
import { Playback } from "parlour_web/hall/playback.js";
import { hostControls, seatList, terms } from "parlour_web/hall/seats.js";
import { log, narrator, panel, sceneOf, stage } from "parlour_web/stage.js";
import { isHouse, seatNames } from "parlour_web/words.js";

/** Until then, silence may mean only that the gateway is still joining the table. */
const ARRIVAL_MS = 3000;

export function tablePage(hall, id) {
  const playback = new Playback(
    pace,
    (event) => hall.games.get(table.game).drawing.dwell?.(event) ?? 1,
    hall.redraw,
  );
  const chat = chatAt(hall, id);
  const act = (type, fields) => () =>
    hall.attempt(() => hall.socket.ask(type, { table: id, ...fields }));
  const memory = {};
  let table = null;
  let welcomed = 0;
  let dismissed = null;
  /** What has been done about the open turn. */
  let attempt = {};
  let usesKeys = false;

  addEventListener("keydown", () => (usesKeys = true));
  addEventListener("pointerdown", () => (usesKeys = false));
  setInterval(() => table?.state !== "done" && hall.redraw(), 1000);

  function hear(message) {
    if (message.type === "welcome") [attempt, welcomed] = [{}, performance.now()];
    if (message.type === "seating") table = message.table;
    if (message.type === "progress") playback.add(message);
    if (message.type === "refusal")
      Object.assign(attempt, { objection: message.message, isSent: false, pending: null });
    if (message.type === "chat") chat.add(message.lines);
  }

  function openTurn() {
    const { game } = playback;
    const turn = playback.isUpToDate && game?.turn;
    const key = turn && `${game.game_id} ${turn.number}`;
    if (turn && attempt.key !== key) attempt = { key, draft: {} };
    return turn && !attempt.isSent && hall.socket.isOpen ? turn : null;
  }

  function revise(changes) {
    Object.assign(attempt, { objection: null, pending: null }, changes);
    hall.redraw();
  }

  function play(move) {
    const turn = openTurn();
    if (!turn) return;
    if (confirms() && attempt.pending !== move) return revise({ pending: move });
    hall.socket.send({ type: "move", turn: turn.number, move });
    playback.hurry();
    revise({ isSent: true });
  }

  function currentScene(turn) {
    const { game, frame, isUpToDate } = playback;
    const away = (seat) => game.game_id === table.game_id && table.seats[seat].kind === "abandoned";
    return sceneOf(frame, {
      seat: game.seat,
      names: seatNames(game.players),
      absences: game.players.map((_, seat) =>
        seat in game.ejected ? "Ejected" : away(seat) && "Away",
      ),
      actor: isUpToDate ? game.actor : frame.view.actor,
      secondsLeft:
        isUpToDate && game.actor >= 0 && !isHouse(game.players[game.actor])
          ? playback.secondsLeft
          : null,
      legal: turn?.legal ?? [],
      pending: turn && attempt.pending,
      draft: turn ? attempt.draft : {},
      memory,
      play,
      explain: (move) => hall.socket.send({ type: "explain", move }),
      object: (objection) => revise({ objection }),
      redraw: () => revise(),
    });
  }

  function caption(turn, tell) {
    const line = (props, ...content) => h("p.caption", { role: "status", ...props }, content);
    if (attempt.objection)
      return line({ class: { fault: true } }, h("span", tell(attempt.objection)));
    if (turn && attempt.pending) {
      const buttons = [
        h("button.small.primary", { onclick: () => play(attempt.pending) }, "Confirm"),
        h("button.small", { onclick: () => revise() }, "Cancel"),
      ];
      return line(
        { class: { asking: true } },
        h("span", "Play ", tell(attempt.pending), "?"),
        buttons,
      );
    }
    if (turn)
      return line(
        { class: { asking: true }, "data-turn": turn.number, drawn: takeFocus },
        h("span", h("b", "Your turn: "), turn.prompt, "."),
      );
    return line({}, h("span", tell(playback.frame.says)));
  }

  /** A player at the keyboard finds the focus on a legal move, unless they are typing elsewhere. */
  function takeFocus() {
    const focused = document.activeElement;
    const isFree =
      focused === document.body ||
      (focused.closest(".stage") && !focused.matches("input, [data-choice]"));
    if (usesKeys && !attempt.hasFocus && isFree)
      document.querySelector(".stage [data-choice]")?.focus({ preventScroll: true });
    attempt.hasFocus = true;
  }

  function draw() {
    if (!table)
      return h("main.sheet", hall.socket.hasGivenUp && h("a", { href: "/" }, "Back to the lobby"));
    const game = hall.games.get(table.game);
    const place = { hall, table, act, hasArrived: performance.now() - welcomed > ARRIVAL_MS };
    const turn = openTurn();
    const scene = playback.frame && currentScene(turn);
    const tell = scene && narrator(game.drawing, scene.names);
    const ended = scene && playback.isUpToDate && playback.game.result && playback.game;
    const dismiss = () => {
      dismissed = ended.game_id;
      hall.redraw();
    };
    const curtain = ended && dismissed !== ended.game_id && ending(place, ended, dismiss);
    return h(
      "main.room",
      h(
        "div.floor",
        scene
          ? [
              stage(game.drawing, scene, curtain),
              ended && !curtain ? h("p.caption", afterwards(place, ended)) : caption(turn, tell),
            ]
          : waitingRoom(place),
      ),
      h(
        "aside.sidebar",
        (scene || table.state !== "waiting") &&
          panel(game.title, seatList(place), terms(table), hostControls(place)),
        scene && panel("Moves", log(playback.lines, tell)),
        chat.draw(table),
        preferences(Boolean(hall.socket.name)),
      ),
    );
  }

  return {
    hear,
    draw,
    title: () => table && `${openTurn() ? "Your turn · " : ""}${hall.titleOf(table.game)}`,
  };
}
