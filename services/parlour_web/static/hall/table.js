// A live table: the game, the seats and the chat.

import { h } from "parlour_web/dom.js";
import { afterwards, ending, waitingRoom } from "parlour_web/hall/between-games.js";
import { chatAt } from "parlour_web/hall/chat.js";
import { invitingAt } from "parlour_web/hall/inviting.js";
import { notFound } from "parlour_web/hall/parts.js";
import { pastDeals } from "parlour_web/hall/past-deals.js";
import { Playback } from "parlour_web/hall/playback.js";
import { pace, preferences } from "parlour_web/hall/preferences.js";
import { runningTotal } from "parlour_web/hall/running-total.js";
import { hostControls, seatKind, seatList, terms } from "parlour_web/hall/seats.js";
import { turnAt } from "parlour_web/hall/turn.js";
import {
  isFault,
  log,
  missesLeft,
  narrator,
  panel,
  report,
  sceneOf,
  stage,
} from "parlour_web/stage.js";
import { fullSentence, isHouse, seatNames } from "parlour_web/words.js";

const IF_PRIVATE = "If it is private, it will show here once its host invites you";

export function tablePage(hall, id) {
  const drawingOf = () => hall.games.get(table.game).drawing;
  const playback = new Playback(pace, (event) => drawingOf().dwell?.(event) ?? 1, hall.redraw);
  const chat = chatAt(hall, id);
  const turn = turnAt(hall, playback);
  const past = pastDeals(hall, playback);
  const inviting = invitingAt(hall, id);
  const total = runningTotal(hall);
  const act = (type, fields) => () =>
    hall.attempt(() => hall.socket.ask(type, { table: id, ...fields }));
  const memory = {};
  let table = null;
  let programPlays, awaited, declined;
  let ejection = null;
  let dismissed = null;
  let shownGame;

  const isBooted = () => table?.booted.includes(hall.socket.name);
  const isShutOut = () => ["unknown-table", "forbidden"].includes(hall.socket.problem?.code);
  setInterval(hall.redraw, 1000);

  function hear(message) {
    if (message.type === "seating") {
      if (isBooted() && !message.table.booted.includes(hall.socket.name)) return location.reload();
      ({ table, program_plays: programPlays, awaited = [], declined = [] } = message);
    }
    if (message.type === "progress") playback.add(message);
    if (message.type === "ejection") ejection = message;
    if (message.type === "chat") chat.add(message.lines);
    turn.hear(message);
    past.hear(message);
  }

  function currentScene() {
    const { game, frame, isUpToDate } = playback;
    const absence = (_, at) => {
      if (at in game.ejected) return "Ejected";
      const seat = table.seats[at];
      return game.game_id === table.game_id && seat.kind === "abandoned" && seatKind(table, seat);
    };
    const absences = game.players.map(absence);
    const isTimed = game.actor >= 0 && !isHouse(game.players[game.actor]) && !absences[game.actor];
    return sceneOf(frame, {
      seat: game.seat,
      names: seatNames(game.players),
      absences,
      actor: isUpToDate ? game.actor : frame.view.actor,
      secondsLeft: isUpToDate && isTimed ? playback.secondsLeft : null,
      memory,
      repaint: hall.redraw,
      ...turn.controls(),
    });
  }

  /** Why this person's seat is not theirs to play, or soon will not be. */
  function notice(tell) {
    const { seat, ejected, missed, game_id, result } = playback.game;
    const line = (kind, words, button) =>
      h(`p.notice.${kind}`, { role: "status" }, h("span", words), button);
    const sit = (label) => h("button.small", { onclick: act("join_table", { live: true }) }, label);
    if (result) return null;
    if (seat in ejected) {
      const told = ejection?.game_id === game_id && fullSentence(ejection.message);
      const why = ejected[seat] === "timeout" ? "Time ran out." : told || "";
      return line("fault", ["You were ejected, and forfeit this game. ", tell(why)]);
    }
    if (programPlays) return line("quiet", "Your bot is playing this seat.", sit("Take over"));
    if (table.seats.some(({ kind, name }) => kind === "abandoned" && name === hall.socket.name))
      return line("fault", "A substitute is playing your seat.", sit("Sit down again"));
    if (missed.length === 0) return null;
    const moves = missed.map((frame) => frame.says).join(" ");
    const warning = missesLeft(missed[0].misses_left);
    return line("fault", tell(`Your time ran out, so the hall moved for you: ${moves} ${warning}`));
  }

  function floor(place, drawing, scene, tell) {
    const { game, frame, isAtRest } = playback;
    const isOver = isAtRest && game.result;
    const dismiss = () => {
      dismissed = game.game_id;
      hall.redraw();
    };
    const curtain =
      isOver &&
      dismissed !== game.game_id &&
      ending(place, game, frame.view, h("button", { onclick: dismiss }, "See the table"));
    const props = { role: "status", class: { fault: isFault(frame) } };
    const caption =
      isOver && !curtain
        ? h("p.caption", afterwards(place, game))
        : (turn.caption(drawing, scene, tell) ??
          h("p.caption", props, h("span", tell(report(frame)))));
    const hint = !table.rated && hall.games.get(table.game).has_coach && turn.hintButton();
    return [
      stage(drawing, scene, curtain),
      h("div.notices", hall.banners(), notice(tell), chat.notice()),
      h("div.status", caption, hint, chat.button(), past.button()),
    ];
  }

  /** A game begins at the top of the page, wherever the waiting room was scrolled to. */
  function showFromTop() {
    const gameId = playback.game?.game_id;
    if (gameId !== shownGame) scrollTo(0, 0);
    shownGame = gameId;
  }

  function draw() {
    const { name, problem, hasGivenUp } = hall.socket;
    if (isBooted())
      return notFound("You were booted", "the host has sent you away, and may readmit you");
    if (problem?.code === "unknown-table")
      return notFound("No such table", name ? `${problem.message}. ${IF_PRIVATE}` : problem.message, {
        offersSignIn: !name,
      });
    if (problem?.code === "forbidden")
      return notFound("This table is closed to you", problem.message, {
        offersSignIn: !name,
        offersRetry: Boolean(name),
      });
    if (!table) return hasGivenUp ? notFound("No table", problem.message) : h("main.sheet");
    const { title, drawing } = hall.games.get(table.game);
    const scene = playback.frame && currentScene();
    const tell = scene && narrator(drawing, scene.names);
    const place = {
      ...{ hall, table, act, programPlays, awaited, declined, inviting },
      runningTotal: total,
      showsGame: Boolean(scene),
    };
    const content = scene ? floor(place, drawing, scene, tell) : waitingRoom(place);
    return h(
      "main.room",
      h("div.floor", { class: { fitted: scene }, drawn: showFromTop }, content),
      h(
        "aside.sidebar",
        (scene || table.state !== "waiting") &&
          panel(title, seatList(place), terms(place), hostControls(place)),
        scene && panel("Moves", log(playback.lines, tell)),
        chat.draw(),
        preferences(Boolean(name)),
      ),
      scene && past.draw(drawing, scene, turn.open(), () => total(table)),
      inviting.dialog(table),
    );
  }

  /** A private table seems not to exist until its host invites the account. */
  async function refresh() {
    if (hall.socket.problem?.code !== "unknown-table" || !hall.socket.name) return;
    await hall.socket.ask("get_table", { table: id }).then(
      () => location.reload(),
      () => {},
    );
  }

  const isAsked = () => !isBooted() && turn.open();
  return {
    hear,
    refresh,
    draw,
    placesBanners: () => Boolean(playback.frame) && !isBooted() && !isShutOut(),
    tables: () => [id, table?.next_table],
    title: () => table && `${isAsked() ? "Your turn · " : ""}${hall.titleOf(table.game)}`,
  };
}
