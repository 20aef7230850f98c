// Every page of the hall starts here: the address chooses the page, and this draws its frame.

import { brand } from "parlour_web/brand.js";
import { h, pageData, render } from "parlour_web/dom.js";
import { leadersPage } from "parlour_web/hall/leaders.js";
import { Socket, session } from "parlour_web/hall/socket.js";
import { lobbyPage } from "parlour_web/hall/lobby.js";
import { playerLink, playerPage } from "parlour_web/hall/player.js";
import { signInPage } from "parlour_web/hall/signin.js";
import { tablePage } from "parlour_web/hall/table.js";
import { tournamentsPage } from "parlour_web/hall/tournaments.js";
import { titleOf } from "parlour_web/stage.js";
import { capital } from "parlour_web/words.js";

const PAGES = {
  "": lobbyPage,
  tables: tablePage,
  leaders: leadersPage,
  tournaments: tournamentsPage,
  players: playerPage,
  "sign-in": signInPage,
};
const MENU = { "": "Lobby", leaders: "Leaderboards", tournaments: "Tournaments" };
const POLL_MS = 3000;

const [section, subject] = location.pathname.slice(1).split("/").map(decodeURIComponent);
let lastError = null;
let isDue = false;

async function loadGame(offer) {
  const drawing = await import(offer.drawing);
  return [
    offer.name,
    { ...offer, ...drawing.about?.[offer.name], drawing, title: titleOf(drawing, offer.name) },
  ];
}

/** What every page is given. */
const hall = {
  games: new Map(await Promise.all((await pageData()).map(loadGame))),
  titleOf: (game) => hall.games.get(game)?.title ?? game,
  redraw() {
    if (!isDue) queueMicrotask(draw);
    isDue = true;
  },
  /** Do something that the hall may refuse, and show why if it does. */
  async attempt(action) {
    try {
      lastError = null;
      await action();
    } catch (error) {
      lastError = error.message;
    }
    hall.redraw();
  },
};

const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
onhashchange = () => location.reload();
if (ticket) {
  history.replaceState(null, "", location.pathname);
  await session("POST", { ticket }).catch((error) => (lastError = error.message));
}

const page = PAGES[section](hall, subject);
let failure = null;
let isRefreshing = false;

async function refresh() {
  if (!page.refresh || isRefreshing || document.hidden || !hall.socket.isOpen) return;
  isRefreshing = true;
  failure = await page.refresh().then(
    () => null,
    (error) => error.message,
  );
  isRefreshing = false;
  hall.redraw();
}

function hear(message) {
  if (message.type === "welcome") refresh();
  page.hear?.(message);
}

hall.socket = new Socket(section === "tables" ? subject : null, hear, hall.redraw);
setInterval(refresh, POLL_MS);
document.onvisibilitychange = refresh;

async function signOut() {
  await session("DELETE");
  location.assign("/");
}

function account({ name, problem }) {
  const leave = h("button.small", { onclick: () => hall.attempt(signOut) }, "Sign out");
  if (name) return [playerLink(name), leave];
  if (problem?.code === "refused") return leave;
  return (
    name === null &&
    section !== "sign-in" &&
    h(
      "a.button.small.primary",
      { href: `/sign-in?then=${encodeURIComponent(location.pathname)}` },
      "Sign in",
    )
  );
}

function banner({ isOpen, name, problem }) {
  const lost =
    problem?.message ?? (!isOpen && name !== undefined && "the connection is lost; trying again");
  const text = lastError ?? (lost || failure);
  const dismiss =
    lastError && h("button.small", { onclick: () => hall.attempt(() => {}) }, "Dismiss");
  return (
    text &&
    h("p.banner", { role: "alert" }, h("span", capital(text), !text.endsWith(".") && "."), dismiss)
  );
}

function draw() {
  isDue = false;
  const link = ([path, label]) =>
    h("a", { href: `/${path}`, "aria-current": path === section && "page" }, label);
  document.title = [page.title?.(), "Parlour"].filter(Boolean).join(" · ");
  render(
    document.getElementById("page"),
    h(
      "header.masthead",
      { class: { "at-table": section === "tables" } },
      brand("/"),
      h("nav.menu", Object.entries(MENU).map(link)),
      h("nav.end", { "aria-label": "Account" }, account(hall.socket)),
    ),
    banner(hall.socket),
    page.draw(),
  );
}

draw();
