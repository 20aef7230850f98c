"""The hand, the turn and the controls are on a phone's screen together."""

import os

import pytest
from playwright.async_api import expect

from tests.browser.people import DESKTOP, LANDSCAPE, PHONE, SMALL_LANDSCAPE, SMALL_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

SCREENS = [it["viewport"] for it in (PHONE, SMALL_PHONE, LANDSCAPE, SMALL_LANDSCAPE)]
TABLES = {
    "dominoes": ("dominoes", 3, {"deals": 1}),
    "guillotine": ("guillotine", 3, {}),
    "tarot-3": ("tarot", 2, {"deals": 1, "taker": 0}),
    "tarot-5": ("tarot", 4, {"deals": 1}),
    "carcassonne": ("carcassonne", 4, {}),
    "holdem-2": ("holdem", 1, {"hands": 4}),
    "holdem-9": ("holdem", 8, {"hands": 4}),
    "omaha-2": ("omaha", 1, {"hands": 4}),
    "omaha-9": ("omaha", 8, {"hands": 4}),
}
FULLEST = ("tarot-3", "holdem-9")
FAULTS = """() => {
  const box = (element) => element.getBoundingClientRect();
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isHidden = (element) => {
    const { x, y, width, height, right, bottom } = box(element);
    const isFanned = element.matches(":is(.hand, .own) .card");
    const [across, down] = isFanned ? [8, 18] : [width / 2, height / 2];
    const isOnTop = element.contains(document.elementFromPoint(x + across, y + down));
    return !isOnTop || x < 0 || y < 0 || right > innerWidth || bottom > innerHeight + 1;
  };
  const overlap = (one, other) =>
    one.left < other.right - 1 && other.left < one.right - 1 &&
    one.top < other.bottom - 1 && other.top < one.bottom - 1;
  const laid = all(".laid .card").map(box);
  const wanted = `.hand .card, .stage button.move, .sizer input, .caption, .spot, .community,
    .cell, .stake.own .card`;
  return [
    ...all(wanted).filter(isHidden).map((it) => `hidden: ${it.className} ${it.textContent}`),
    ...all(".spot").filter((it) => box(it).width < 24).map(() => "a spot is small"),
    ...all(".community .card").filter((it) => box(it).width < 20)
      .map(() => "the board is small"),
    ...laid.filter((it, at) => laid.slice(0, at).some((each) => overlap(it, each)))
      .map(() => "one card of the trick covers another"),
    ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : []),
  ];
}"""


async def show_on(person, screen, label):
    """PARLOUR_SCREENSHOTS names a folder for pictures of what is checked."""
    await person.page.set_viewport_size(screen)
    if await person.page.locator(".spot").count():
        await person.page.reload()  # the close-up is chosen for the screen that a turn begins on
        await person.turn()
    size = "{width}x{height}".format(**screen)
    if folder := os.environ.get("PARLOUR_SCREENSHOTS"):
        await person.page.screenshot(path=f"{folder}/{label}-{size}.png")


async def faults_on(person, screen, label):
    await show_on(person, screen, label)
    return [f"{label} at {screen}: {fault}" for fault in await person.page.evaluate(FAULTS)]


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=[pytest.mark.long] * (it not in FULLEST)) for it in TABLES]
)
async def test_the_first_turns_fit_every_phone(people, name):
    game, bots, options = TABLES[name]
    ann, faults = await people.player("Anastasia", PHONE), []
    await people.table(game, ann, *["heuristic"] * bots, **options)
    for turn in range(4):
        assert await ann.turn()
        for screen in SCREENS:
            faults += await faults_on(ann, screen, f"{name}-turn{turn}")
        await ann.move()
    assert faults == []


@pytest.mark.long
async def test_no_card_of_five_covers_another_on_a_desktop(people):
    ann = await people.player()
    await people.table("tarot", *["heuristic"] * 4, ann, deals=1)
    while await ann.turn() and await ann.page.locator(".laid").count() < 4:
        await ann.move()
    await expect(ann.page.locator(".laid")).to_have_count(4)
    assert await faults_on(ann, DESKTOP["viewport"], "tarot-trick") == []


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", TABLES)
async def test_every_turn_of_a_game_fits_as_the_phone_changes(people, hall, name):
    game, bots, options = TABLES[name]
    ann, faults, turns = await people.player("Anastasia", PHONE), [], 0
    table = await people.table(game, ann, *["heuristic"] * bots, **options)
    while await ann.turn():
        turns += 1
        faults += await faults_on(ann, SCREENS[turns // 2 % len(SCREENS)], f"{name}-{turns:03}")
        await ann.move()
    assert await ann.final_scores() == (await hall.record(table)).scores
    await expect(ann.button("Play again")).to_be_visible()
    await show_on(ann, SMALL_PHONE["viewport"], f"{name}-end")
    assert faults == []
