"""The rules that a table must keep on a small screen, checked in the page."""

import os

from tests.browser.people import PHONE

SCREENS = [
    PHONE | {"viewport": {"width": width, "height": height}}
    for width, height in ((320, 568), (568, 320), (844, 390))
]
FAULTS = """() => {
  const [LEAST_RANK_PX, LEAST_SPOT_PX, LEAST_TILE_PX, LEAST_SQUARE_PX] = [9, 24, 32, 12];
  const box = (element) => element.getBoundingClientRect();
  const isCovered = document.querySelector(".curtain") !== null;
  const all = (selector) => [...document.querySelectorAll(`.floor :is(${selector})`)]
    .filter((element) => element.checkVisibility())
    .filter((element) => !isCovered || element.closest(".curtain, .status"))
    // Open hands follow the centre, and scroll.
    .filter((element) => !element.closest(".card-table:has(.seat > .cards) .seat"));
  const name = (element) =>
    `${element.getAttribute("class")} ${element.getAttribute("aria-label") ?? element.textContent}`;
  const isWithin = (inner, outer) =>
    inner.left > outer.left - 1.5 && inner.right < outer.right + 1.5 &&
    inner.top > outer.top - 1.5 && inner.bottom < outer.bottom + 1.5;
  const isWhole = (element) => {
    for (let frame = element.parentElement; frame; frame = frame.parentElement)
      if (getComputedStyle(frame).overflowX !== "visible" && !isWithin(box(element), box(frame)))
        return false;
    return isWithin(box(element), new DOMRect(0, 0, innerWidth, innerHeight));
  };
  const isOnTop = (element) => {
    // Cards may overlap, as long as each shows its rank.
    const { x, y, width, height } = box(element.querySelector(".rank") ?? element);
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const rankSize = (rank) => parseFloat(getComputedStyle(rank).fontSize) * box(rank).height /
    rank.getBBox().height;
  const overlap = (one, other) =>
    one.left < other.right - 1 && other.left < one.right - 1 &&
    one.top < other.bottom - 1 && other.top < one.bottom - 1;
  const isChoosing = all(".square[aria-pressed=true]").length === 0;
  const wanted = all(`.face:not(.back), .stage button.move, .sizer input, .caption, .spot, .cell,
    .square${isChoosing ? "" : ":is([aria-pressed=true], .played)"}, .drawn, .board, .who,
    .stage .chips:not(.empty *), .centre .bill li, .notices > *, .timeline button.icon,
    .ending > h3, .ending .controls > *`);
  const laid = all(".laid .card").map(box);
  const coversTheBoard = (element) => overlap(box(element), box(all(".board")[0]));
  const narrower = (selector, least) => all(selector).filter((it) => box(it).width < least);
  const say = (fault, elements) => elements.map((element) => `${fault}: ${name(element)}`);
  return [
    ...say("cut off", wanted.filter((it) => !isWhole(it))),
    ...say("covered", wanted.filter((it) => isWhole(it) && !isOnTop(it))),
    ...say("small", [
      ...all(".rank").filter((it) => rankSize(it) < LEAST_RANK_PX).map((it) => it.parentNode),
      ...narrower(".spot", LEAST_SPOT_PX),
      ...narrower(".square", LEAST_SQUARE_PX),
      ...narrower(".offers:not(:has(.played)) .square[aria-pressed=true]", LEAST_TILE_PX),
    ]),
    ...say("over the board", all(".zoom button").filter(coversTheBoard)),
    ...laid.filter((it, at) => laid.slice(0, at).some((each) => overlap(it, each)))
      .map(() => "one card of the trick covers another"),
    ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : []),
  ];
}"""
WATCH = f"""() => {{
  window.faults = {{}};
  window.checks = 0;
  const check = () => {{
    checks += 1;
    const when = document.querySelector(".caption")?.textContent;
    for (const fault of ({FAULTS})()) faults[fault] ??= when;
  }};
  new MutationObserver(check).observe(document.body, {{ subtree: true, childList: true }});
  check();
}}"""
"""Checks the page each time that it is drawn, and so in the phases between turns too."""


async def picture(page, label):
    """PARLOUR_SCREENSHOTS names a folder for pictures of what is checked."""
    if folder := os.environ.get("PARLOUR_SCREENSHOTS"):
        size = "{width}x{height}".format(**page.viewport_size)
        await page.screenshot(path=f"{folder}/{label}-{size}.png")


async def faults_on_phones(page, label):
    """Turn the page as it stands to each of the screens, and end on the first."""
    faults = []
    for screen in reversed(SCREENS):
        await page.set_viewport_size(screen["viewport"])
        await page.evaluate(
            "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"
        )
        await picture(page, label)
        faults += [f"{label} at {screen['viewport']}: {it}" for it in await page.evaluate(FAULTS)]
    return faults
