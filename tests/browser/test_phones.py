"""On a phone, each card and square that matters is whole, uncovered and large enough to read."""

import asyncio

import pytest
from playwright.async_api import expect

from parlour.messages.tables import CreateTable, TimeControl
from tests.browser.people import PHONE, SMALL_LANDSCAPE, SMALL_PHONE, Person
from tests.browser.screens import FAULTS, SCREENS, WATCH, faults_on_phones, picture
from tests.support.rogues import ROGUES

pytestmark = pytest.mark.asyncio(loop_scope="module")

UNEVEN = [40, 60, 80, 100, 120, 140, 160, 180, 200]
"""Stacks that make side pots."""
TABLES = {
    "dominoes": ("dominoes", 3, {"deals": 1}),
    "guillotine": ("guillotine", 3, {}),
    "tarot-3": ("tarot", 2, {"deals": 1, "taker": 0}),
    "tarot-5": ("tarot", 4, {"deals": 1}),
    "tarot-5-taker": ("tarot", 4, {"deals": 1, "taker": 0}),
    "carcassonne": ("carcassonne", 4, {}),
    "holdem-2": ("holdem", 1, {"hands": 4}),
    "holdem-6": ("holdem", 5, {"hands": 4}),
    "holdem-9": ("holdem", 8, {"hands": 4, "stack": UNEVEN}),
    "omaha-2": ("omaha", 1, {"hands": 4}),
    "omaha-9": ("omaha", 8, {"hands": 4, "stack": UNEVEN}),
}
FULLEST = ("tarot-3", "omaha-9")


async def seated_with_a_notice(people, hall, name):
    """Random bots stay in to the showdown, and an invitation stays until it is answered."""
    game, bots, options = TABLES[name]
    ann = await people.player("Anastasia", SMALL_PHONE)
    await hall.ask(CreateTable(game="dominoes", invited=[ann.name]))
    rivals = ["random" if game in ("holdem", "omaha") else "heuristic"] * bots
    table = await people.table(game, ann, *rivals, **options)
    await expect(ann.page.locator(".notices")).to_contain_text("invites you")
    return ann, table


async def stay_in(person):
    await person.move("[data-move=call], [data-move=check]")


@pytest.mark.parametrize("name", FULLEST)
async def test_the_first_turns_fit_every_phone(people, hall, name):
    (ann, _), faults = await seated_with_a_notice(people, hall, name), []
    for turn in range(3):
        assert await ann.turn()
        faults += await faults_on_phones(ann.page, f"{name}-turn{turn}")
        await stay_in(ann)
    assert faults == []


@pytest.mark.long
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("name", TABLES)
async def test_every_phase_of_a_game_fits_every_phone(people, hall, name):
    ann, table = await seated_with_a_notice(people, hall, name)
    await ann.page.evaluate("localStorage.pace = 40")  # slow enough for every frame to be drawn
    pages = [ann.page]
    for screen in SCREENS[1:]:
        pages.append(page := await ann.page.context.new_page())
        await page.set_viewport_size(screen["viewport"])
        await page.goto(f"/tables/{table}")
        await expect(page.locator(".notices")).to_contain_text("invites you")
    for page in pages:
        await page.evaluate(WATCH)
    await ann.page.bring_to_front()
    while await ann.turn():
        await stay_in(ann)
    record, faults = await hall.record(table), {}
    assert await ann.final_scores() == record.scores
    for page in pages:
        await page.locator(".ending").wait_for()
        await picture(page, f"{name}-end")
        assert await page.evaluate("checks") > 10
        faults[page.viewport_size["width"]] = await page.evaluate("faults")
    assert not any(faults.values()), str(faults)


STEP_THROUGH = f"""() => {{
  const [slider, faults] = [document.querySelector(".track input"), {{}}];
  for (let at = 0; at <= Math.min(300, slider.max); at++) {{
    slider.value = at;
    slider.dispatchEvent(new Event("input"));
    const isGarbled = /undefined|NaN|null/.test(document.querySelector(".stage").textContent);
    for (const fault of [...({FAULTS})(), ...(isGarbled ? ["garbled"] : [])]) faults[fault] ??= at;
  }}
  return faults;
}}"""


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize("name", [name for name in TABLES if not name.endswith(("-2", "taker"))])
async def test_every_step_of_a_replay_fits_every_phone(people, hall, name):
    (game, bots, options), faults = TABLES[name], {}
    record = await hall.record(await people.table(game, *["random"] * (1 + bots), **options))
    page = (await people.visitor(PHONE)).page
    for view in ("0", "all"):
        for screen in SCREENS:
            await page.set_viewport_size(screen["viewport"])
            await page.goto(f"/games/{record.id}#view={view}")
            await page.locator(".stage").wait_for()
            if found := await page.evaluate(STEP_THROUGH):
                faults[view, screen["viewport"]["width"]] = found
            await picture(page, f"{name}-replay-{view}")
    assert not faults, str(faults)


@pytest.mark.long
async def test_no_card_of_five_covers_another_on_a_desktop(people):
    ann = await people.player()
    await people.table("tarot", *["heuristic"] * 4, ann, deals=1)
    while await ann.turn() and await ann.page.locator(".laid").count() < 4:
        await ann.move()
    await expect(ann.page.locator(".laid")).to_have_count(4)
    assert await ann.page.evaluate(FAULTS) == []


@pytest.mark.long
async def test_the_notice_of_a_missed_turn_leaves_the_board_its_room(people):
    ann, bob = await people.player("Anastasia", SMALL_PHONE), await people.player()
    clock = TimeControl(move=6, bank=0, startup=0)
    await people.table("holdem", ann, bob, *["random"] * 4, terms={"time": clock})
    await expect(ann.page.locator(".notice")).to_contain_text("Your time ran out")
    assert await faults_on_phones(ann.page, "missed-turn") == []


async def test_a_game_begins_at_the_top_and_chat_gives_a_sign(people):
    ann, bob = await people.player("ann"), await people.player("bob", SMALL_PHONE)
    await people.hosted(ann, bob)
    await bob.say("ready")
    assert await bob.page.evaluate("scrollY") > 0
    await ann.button("Fill with bots and start").click()
    await expect(bob.page.locator(".hand")).to_be_in_viewport(ratio=1)
    assert await bob.page.evaluate("scrollY") == 0

    await ann.say("good luck")
    await expect(bob.page.locator(".notice")).to_have_text(f"{ann.name}: good luck")
    assert await faults_on_phones(bob.page, "chat") == []
    await bob.press(bob.button("Chat, 1 new"))
    await expect(bob.page.locator(".chat li").last).to_be_in_viewport()
    await expect(bob.button("Chat, 1 new")).to_have_count(0)


async def test_a_replay_shows_its_board_sideways_and_after_a_link_to_an_ejection(browser, shell):
    rogue = shell.write("rogue.py", ROGUES["illegal"][0])
    play = "play", "dominoes", "--bot", rogue, "--seed", 1, "--record", "games.jsonl"
    await asyncio.to_thread(shell.run, *play)
    await asyncio.to_thread(shell.run, "replay", "games.jsonl", "--html", "game.html", "--seat", 0)
    author = await Person.at(browser, device=SMALL_LANDSCAPE)
    await author.page.goto((shell.folder / "game.html").as_uri())
    await author.page.locator(".stage").wait_for()
    assert await faults_on_phones(author.page, "replay") == []
    await author.press(author.button("rogue, spinner-required"))
    await expect(author.page.locator(".caption")).to_contain_text("may not pass")
    assert await author.page.evaluate(FAULTS) == []
