// Fetches a trial's verdict. Reloading the page would lose what has been typed or chosen in it.

const POLL_MS = 3000;

async function refresh() {
  const response = await fetch(document.querySelector("[data-awaits]").dataset.awaits);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of page.querySelectorAll("[data-live]")) {
    const shown = document.getElementById(part.id);
    if (shown && !shown.isEqualNode(part)) shown.replaceWith(part);
  }
}

while (document.querySelector("[data-awaits]")) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  await refresh().catch(() => {}); // the hall may be away for a while
}
