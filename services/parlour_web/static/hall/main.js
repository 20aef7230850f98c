// Every page of the hall starts here: the address chooses the page, and this draws its frame.

import { h, pageData, render } from "parlour_web/dom.js";
import { ignoreAccidents } from "parlour_web/gestures.js";
import { guestPage } from "parlour_web/hall/guest.js";
import { invitationsFor } from "parlour_web/hall/invitations.js";
import { leadersPage } from "parlour_web/hall/leaders.js";
import { lobbyPage } from "parlour_web/hall/lobby.js";
import { notFound } from "parlour_web/hall/parts.js";
import { playerPage } from "parlour_web/hall/player.js";
import { rulesPage } from "parlour_web/hall/rules.js";
import { sheetPage } from "parlour_web/hall/running-total.js";
import { signInPage } from "parlour_web/hall/signin.js";
import { Socket, session } from "parlour_web/hall/socket.js";
import { tablePage } from "parlour_web/hall/table.js";
import { tournamentsPage } from "parlour_web/hall/tournaments.js";
import { masthead } from "parlour_web/masthead.js";
import { titleOf } from "parlour_web/stage.js";
import { fullSentence } from "parlour_web/words.js";

const PAGES = {
  "": lobbyPage,
  tables: tablePage,
  sheets: sheetPage,
  leaders: leadersPage,
  tournaments: tournamentsPage,
  players: playerPage,
  rules: rulesPage,
  "sign-in": signInPage,
};
const GUEST_SIGNS_OUT =
  "Sign out? A guest has no password, so you would need a link from the operator to come back.";
const POLL_MS = 3000;
const MAX_SUBJECT = 64;

function decoded(part) {
  try {
    return decodeURIComponent(part).slice(0, MAX_SUBJECT);
  } catch {
    return part.slice(0, MAX_SUBJECT);
  }
}

const [section = "", subject] = location.pathname.split("/").filter(Boolean).map(decoded);
let lastError = null;
let isDue = false;

async function loadGame(offer) {
  const drawing = await import(offer.drawing);
  const title = titleOf(drawing, offer.name);
  return [offer.name, { ...offer, ...drawing.about?.[offer.name], drawing, title }];
}

const offered = await pageData();

/** What every page is given. */
const hall = {
  games: new Map(await Promise.all(offered.games.map(loadGame))),
  release: offered.release && new URL(offered.release, location).href,
  titleOf: (game) => hall.games.get(game)?.title ?? game,
  /** What has gone wrong, and the invitations. */
  banners: () => [banner(hall.socket), invitations.draw(page.tables?.() ?? [])],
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
      lastError = error;
    }
    hall.redraw();
  },
  /** Leave this page. It sends no more requests while the next one loads. */
  go(address) {
    if (hall.socket.isLeaving) return; // a second press would cancel the first one's loading
    hall.socket.isLeaving = true;
    location.assign(address);
  },
  async signOut(query = "") {
    hall.socket.isLeaving = true;
    await session("DELETE", null, query).finally(() => (hall.socket.isLeaving = false));
    hall.go("/");
  },
};

// Browsers never send the part after #, so no log or link preview learns a link's secret.
const { ticket, link, guest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const guestKey = section === "tables" && guest;
onhashchange = () => location.reload();
// A page that the Back button brings out of the browser's cache would show the past.
onpageshow = (event) => event.persisted && location.reload();
if (ticket || link) {
  history.replaceState(null, "", location.pathname);
  const signingIn = link ? session("POST", { link }, "/link") : session("POST", { ticket });
  await signingIn.catch((error) => (lastError = error));
  if (!lastError && section === "sign-in") await new Promise(() => location.replace("/home"));
}

const page = guestKey ? guestPage(hall, subject, guestKey) : PAGES[section](hall, subject);
const invitations = invitationsFor(hall);
let failure = null;
let isRefreshing = false;
let wasAllowed = false;

async function refresh() {
  if (isRefreshing || document.hidden || !hall.socket.isOpen) return;
  isRefreshing = true;
  failure = await Promise.all([page.refresh?.(), invitations.refresh()]).then(
    () => null,
    (error) => error,
  );
  // The hall has been closed since, so nothing that the page holds may stay.
  if (wasAllowed && isClosed() && !hall.socket.isLeaving) location.reload();
  wasAllowed ||= failure === null;
  isRefreshing = false;
  hall.redraw();
}

function hear(message) {
  if (message.type === "welcome") {
    if (lastError?.code === "unreachable") lastError = null;
    if (message.session_ended) {
      lastError = new Error("your session has ended; sign in again");
      session("DELETE").catch(() => {});
    }
    failure = null;
    refresh();
  }
  page.hear?.(message);
}

hall.socket = new Socket(section === "tables" && !guestKey ? subject : null, hear, hall.redraw);
setInterval(refresh, POLL_MS);
document.onvisibilitychange = refresh;
ignoreAccidents();

/** If the broker refuses a session, the page learns no name, but must still offer to sign out. */
const viewer = ({ masthead, problem }) =>
  masthead ?? { ...offered.masthead, role: problem?.code === "refused" && "member" };

function onSignOut(event) {
  event.preventDefault();
  if (hall.socket.role !== "guest" || confirm(GUEST_SIGNS_OUT)) hall.attempt(hall.signOut);
}

function banner({ isOpen, isLeaving, name, problem }) {
  if (isLeaving || ["unknown-table", "forbidden"].includes(problem?.code)) return null;
  const lost =
    problem?.message ?? (!isOpen && name !== undefined && "the connection is lost; trying again");
  const text = lastError?.message ?? (lost || (!isClosed() && failure?.message));
  const dismiss =
    lastError && h("button.small", { onclick: () => hall.attempt(() => {}) }, "Dismiss");
  return text && h("p.banner.fault", { role: "alert" }, h("span", fullSentence(text)), dismiss);
}

const isClosed = () => failure?.code === "forbidden" && section !== "tables";

const closedPage = () =>
  notFound("This page is closed to you", failure.message, { offersSignIn: !hall.socket.name });

function draw() {
  isDue = false;
  document.title = [page.title?.(), "Parlour"].filter(Boolean).join(" · ");
  render(
    document.getElementById("page"),
    masthead(viewer(hall.socket), { isOverRoom: section === "tables", onSignOut }),
    !page.placesBanners?.() && h("div.banners", hall.banners()),
    isClosed() ? closedPage() : page.draw(),
  );
}

draw();
