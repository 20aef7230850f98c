// The page for an address that leads nowhere, or that the hall refuses.

import { pageData, render } from "parlour_web/dom.js";
import { masthead, notFound } from "parlour_web/hall/frame.js";

const TITLES = { 404: "Not found", 429: "Too many requests", 503: "The hall is not answering" };

const { status, message, is_visitor } = await pageData();
const title = TITLES[status] ?? "That cannot be shown";
document.title = `${title} · Parlour`;
render(
  document.getElementById("page"),
  masthead(null),
  notFound(title, message, { offersSignIn: is_visitor && status === 404, offersRetry: status > 404 }),
);
