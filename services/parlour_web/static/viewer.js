// The replay: a finished game, frame by frame, from any point of view that the file holds.

import {
  coachPanel,
  gapInWords,
  moveInWords,
  PLAYED_LABEL,
  proposedLabel,
  showing,
} from "parlour_web/coach.js";
import { h, pageData, render } from "parlour_web/dom.js";
import { masthead } from "parlour_web/masthead.js";
import { isTie, standings, substitutions } from "parlour_web/result.js";
import { scoreSheet } from "parlour_web/score-sheet.js";
import {
  isFault,
  log,
  narrator,
  panel,
  report,
  sceneOf,
  stage,
  titleOf,
  withView,
} from "parlour_web/stage.js";
import { number, seatNames, seatNumber, when } from "parlour_web/words.js";

const STEP_MS = 650;
/** Browsers limit how often a page may change its address. */
const ADDRESS_MS = 350;
const MAX_MARKS = 120;
const ICONS = {
  first: "M5 5h3v14H5zM19 5v14L9 12z",
  back: "M16 5v14L6 12z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8 5v14l10-7z",
  last: "M16 5h3v14h-3zM5 5v14l10-7z",
};

const replay = await pageData();
const drawing = await import(replay.drawing);
const names = seatNames(replay.players, replay.tournament?.entrants);
const title = titleOf(drawing, replay.game);
const tell = narrator(drawing, names);
const memory = {};
const { result } = replay;

let track = replay.tracks[0];
let position = 0;
let timer = null;
let addressTimer = null;

const end = track.frames.length - 1;
const positionsOf = (test) => track.frames.flatMap((frame, index) => (test(frame) ? [index] : []));
const milestones = positionsOf((frame) => frame.milestone);
const moves = positionsOf(({ event }) => event.type === "moved");
const thinking = new Map(moves.map((at, move) => [at, replay.thinking_ms[move]]));
const ejections = positionsOf(({ event }) => event.type === "ejected");
const faults = ejections.map((at, index) => ({ at, ...replay.ejections[index] }));

/** The mistake that the reviewed seat is about to make, if the page shows its view. */
const mistakeHere = () =>
  track.viewpoint.seat === replay.review?.seat &&
  replay.review.mistakes.find(({ event }) => event === position + 1);

const reviewedTrack = () =>
  replay.tracks.find(({ viewpoint }) => viewpoint.seat === replay.review.seat);

function showMistake({ event }) {
  track = reviewedTrack();
  jump(event - 1);
}

/** Go to a position from the sidebar, which on a phone is below the table. */
function jump(to) {
  stop();
  go(to);
  scrollTo(0, 0);
}

function advice({ event, move, better, loss }) {
  const { view } = frames(reviewedTrack())[event - 1];
  const [made, wanted] = [move, better].map((each) => moveInWords(drawing, each, view));
  return h(
    "span",
    [proposedLabel("Better"), tell(wanted), ". "],
    [PLAYED_LABEL, tell(made), ". "],
    `It lost ${gapInWords(loss)}.`,
  );
}

function frames(of = track) {
  let before;
  return (of.withViews ??= of.frames.map((frame) => (before = withView(frame, before))));
}

function go(to) {
  position = Math.max(0, Math.min(end, to));
  if (position === end) stop();
  addressTimer ??= setTimeout(writeAddress, ADDRESS_MS);
  redraw();
}

function writeAddress() {
  addressTimer = null;
  history.replaceState(null, "", `#at=${position + 1}&view=${viewpointKey(track.viewpoint)}`);
}

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  track =
    replay.tracks.find((each) => viewpointKey(each.viewpoint) === wanted.get("view")) ?? track;
  const first = replay.review?.mistakes[0]?.event ?? 1;
  position = Math.max(0, Math.min(end, (parseInt(wanted.get("at")) || first) - 1));
  redraw();
}

const viewpointKey = ({ seat, concealed }) => (concealed ? String(seat ?? "spectator") : "all");

function stop() {
  clearInterval(timer);
  timer = null;
}

function playOrPause() {
  if (timer) stop();
  else timer = setInterval(() => go(position + 1), STEP_MS);
  go(timer && position === end ? 0 : position);
}

const KEYS = {
  ArrowLeft: () => go(position - 1),
  ArrowRight: () => go(position + 1),
  PageUp: () => go(milestones.findLast((at) => at < position) ?? 0),
  PageDown: () => go(milestones.find((at) => at > position) ?? end),
  Home: () => go(0),
  End: () => go(end),
  " ": playOrPause,
};

document.onkeydown = (event) => {
  const isTaken =
    event.target.matches(event.key === " " ? "button, select" : "select") ||
    event.altKey ||
    event.metaKey ||
    event.shiftKey;
  if (isTaken || event.defaultPrevented || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
};

function viewpointName({ seat, concealed }) {
  if (!concealed) return replay.withheld ? "All that this copy holds" : "Everything shown";
  return seat === null ? "A spectator" : `Seat ${seatNumber(seat)}: ${names[seat]}`;
}

function viewpoints() {
  const onchange = (event) => {
    track = replay.tracks[event.target.selectedIndex];
    jump(position);
  };
  const option = (each) => h("option", { selected: each === track }, viewpointName(each.viewpoint));
  const props = { onchange, disabled: replay.tracks.length === 1 };
  return h("label.field", "Point of view", h("select", props, replay.tracks.map(option)));
}

function timeline() {
  const button = (icon, label, onclick) => {
    const key = icon === "pause" ? "play" : icon;
    const props = { key, "aria-label": label, title: label, onclick };
    const picture = h("svg", { viewBox: "0 0 24 24" }, h("path", { d: ICONS[icon] }));
    return h("button.icon", { ...props, class: { primary: onclick === playOrPause } }, picture);
  };
  const at = (index) => ({ left: `${(100 * index) / Math.max(1, end)}%` });
  const flag = (fault) => {
    const label = `${names[fault.seat]} is ejected: ${fault.contract}`;
    const props = { style: at(fault.at), title: label, "aria-label": label };
    return h("button.flag", { ...props, onclick: () => go(fault.at) }, "!");
  };
  return h(
    "div.timeline",
    h(
      "div.transport",
      button("first", "To the start", KEYS.Home),
      button("back", "One step back", KEYS.ArrowLeft),
      timer ? button("pause", "Pause", playOrPause) : button("play", "Play", playOrPause),
      button("forward", "One step on", KEYS.ArrowRight),
      button("last", "To the end", KEYS.End),
    ),
    h(
      "div.track",
      h(
        "div.marks",
        milestones.length <= MAX_MARKS && milestones.map((index) => h("i", { style: at(index) })),
        faults.map(flag),
      ),
      h("input", {
        type: "range",
        min: 0,
        max: end,
        value: position,
        "aria-label": "Position in the game",
        oninput: (event) => go(event.target.valueAsNumber),
      }),
    ),
    h("span.count", `${number(position + 1)} / ${number(end + 1)}`),
  );
}

function reason({ rule, message, move }) {
  const detail = message && message !== "withheld" && message.replace(rule, "").trim();
  return [
    rule,
    detail && h("span.detail", " ", detail),
    move && [" The move was ", h("code", move), "."],
  ];
}

function caption(frame) {
  const fault = faults.find(({ at }) => at === position);
  const mistake = mistakeHere();
  if (mistake) return h("p.caption.advice", { role: "status" }, advice(mistake));
  const took = thinking.has(position) && h("small", ` ${number(thinking.get(position))} ms`);
  const said = frame ? tell(report(frame)) : "Nothing was played.";
  const props = { role: "status", class: { fault: frame && isFault(frame) } };
  return h("p.caption", props, h("span", said, " ", fault && reason(fault), took));
}

function origin() {
  const { table, tournament } = replay;
  const link = (path, ...label) => h("a", { href: path }, label);
  const saved = (ending, label) =>
    h("a", { href: `/games/${encodeURIComponent(replay.id)}.${ending}`, download: true }, label);
  const query = replay.review ? `?review=${replay.review.seat}` : "";
  return h(
    "p.links",
    tournament && link(`/tournaments/${tournament.id}`, h("bdi", tournament.name)),
    table && link(`/tables/${table}`, "The table"),
    link(`/rules/${replay.game}`, "Rules"),
    saved(`html${query}`, "Save this page"),
    saved("jsonl", "Save the record"),
  );
}

function sidebar() {
  const scored = frames().filter((frame) => frame.scores);
  const notes = [
    result.aborted && `The game was cut short: ${result.aborted}.`,
    isTie(result) && "It is a tie.",
    result.rated === false && "The game is unrated.",
    replay.chosen_deal && "The host chose the deal.",
    replay.withheld && "This copy leaves out what the rules keep secret after the end.",
  ];
  const { seat } = track.viewpoint;
  const coach = coachPanel({ replay, names, seat, advice, show: showMistake, redraw });
  const ejection = (fault) => {
    const label = [h("bdi", names[fault.seat]), `, ${fault.contract}`];
    return h("p", h("button.link", { onclick: () => jump(fault.at) }, label), ". ", reason(fault));
  };
  return h(
    "aside.sidebar",
    replay.review && coach,
    panel(
      "Result",
      standings(names, result, Object.fromEntries(faults.map((each) => [each.seat, each.contract]))),
      end >= 0 && drawing.summary?.(frames()[end].view, names),
      substitutions(names, replay.substituted),
      replay.masthead && origin(),
      notes.map((note) => note && h("p.note", note)),
      viewpoints(),
    ),
    !replay.review && coach,
    faults.length > 0 && panel("Ejections", faults.map(ejection)),
    Boolean(replay.log) && panel("The bot's log", h("pre.bot-log", replay.log)),
    panel("Score sheet", scoreSheet(drawing, names, scored, jump)),
    panel("Moves", log(track.frames, tell, position + 1)),
  );
}

function redraw() {
  const frame = frames()[position];
  const absences = names.map(
    (_, seat) => faults.some((fault) => fault.seat === seat && fault.at <= position) && "Ejected",
  );
  const mistake = mistakeHere();
  const given = { seat: track.viewpoint.seat, names, absences, memory, redraw };
  const scene =
    frame && sceneOf(frame, { ...given, ...(mistake && showing(mistake, frame.legal)) });
  render(
    document.getElementById("page"),
    masthead(replay.masthead, {
      isOverRoom: true,
      heading: [h("h1", `${title} replay`), h("time.quiet", when(replay.started))],
    }),
    h(
      "main.room",
      h(
        "div.floor.fitted",
        stage(drawing, scene),
        h("div.footer", caption(frame), frame && timeline()),
      ),
      sidebar(),
    ),
  );
}

document.title = `${title} replay · Parlour`;
onhashchange = readAddress;
readAddress();
