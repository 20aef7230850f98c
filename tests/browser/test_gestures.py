"""One gesture is one action."""

import pytest
from playwright.async_api import expect

from parlour.messages.tables import ListTables, TablesListed
from tests.browser.people import PHONE, taker_s_deal

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.long]


async def test_a_double_tap_on_place_sets_no_follower(people):
    ann = await people.player(device=PHONE)
    await people.table("carcassonne", ann, "heuristic")
    for _ in range(3):
        await ann.turn()
        await ann.press(ann.page.locator("[data-square]").first)
        await ann.press_twice(ann.button("Place"), ann.button("No follower").wait_for)
        await ann.press(ann.button("No follower"))
    await ann.turn()
    await expect(ann.page.locator(".followers .of-0")).to_have_count(0)


async def test_a_double_tap_on_no_slam_calls_no_king(people):
    own = [*(f"{rank}T" for rank in range(12, 22)), "1H", "2H", "3H", "KC", "KD"]
    ann = await people.player(device=PHONE)
    await people.table("tarot", ann, *["heuristic"] * 4, deals=1, deal=taker_s_deal(own), taker=0)
    king = ann.page.locator("[data-move='call KS']")
    await ann.press_twice(ann.button("No slam"), king.wait_for)
    await ann.press(king)
    await expect(ann.page.locator(".heading")).to_contain_text("K♠")


async def test_a_double_tap_on_a_card_plays_no_other_and_confirms_nothing(people):
    ann = await people.player(device=PHONE)
    await people.table("dominoes", ann, "random", "random", "random", deals=1)
    await ann.turn()
    await ann.page.evaluate("localStorage.confirms = true")
    await ann.press_twice(ann.page.locator(".hand [data-move]").first)
    await ann.press(ann.page.locator(".hand [data-move]").first)
    await ann.press(ann.button("Cancel"))
    await ann.page.evaluate("localStorage.confirms = false")
    await ann.press_twice(ann.page.locator(".hand [data-move]").first, ann.turn)
    await ann.turn()
    assert len(await ann.hand()) == 7
    await expect(ann.page.locator(".caption.fault")).to_have_count(0)


async def test_the_first_click_on_a_fresh_page_counts(people):
    ann = await people.player()
    await ann.page.add_init_script("performance.now = () => 0")  # so every control is brand new
    await ann.page.goto("/")
    await ann.button("New table of Tarot").click()
    await expect(ann.page.get_by_role("dialog")).to_be_visible()


async def test_a_tap_that_slips_still_chooses_its_square(people):
    ann = await people.player()
    await people.table("carcassonne", ann, "heuristic")
    square = ann.page.locator("[data-square]").first
    await square.hover()
    box = await square.bounding_box()
    await ann.page.mouse.down()
    await ann.page.mouse.move(box["x"] + box["width"] / 2 + 8, box["y"] + box["height"] / 2 + 8)
    await ann.page.mouse.up()
    await expect(square).to_have_attribute("aria-pressed", "true")


async def test_play_pressed_twice_opens_one_table(people, hall):
    ann = await people.player()
    await ann.page.goto("/")
    await ann.button("Play Dominoes").evaluate("(button) => [button.click(), button.click()]")
    await ann.page.wait_for_url("/tables/*")
    await ann.turn()
    assert len((await hall.ask(ListTables(player=ann.name), TablesListed)).tables) == 1


async def test_a_move_is_confirmed_in_words_and_an_all_in_as_such(people):
    ann = await people.player(device=PHONE)
    await people.table("carcassonne", ann, "heuristic")
    await ann.page.evaluate("localStorage.confirms = true")
    await ann.turn()
    await ann.move()
    await expect(ann.page.locator(".caption")).to_contain_text("Place the tile as shown?")

    bob = await people.player(device=PHONE)
    await people.table("holdem", ann, bob, hands=1)
    seat = await ann.page.locator(".plate.acting").get_attribute("data-seat")
    opener = (ann, bob)[int(seat)]
    await opener.page.evaluate("localStorage.confirms = true")
    await opener.press(opener.button("All in"))
    await opener.press(opener.button("All in for 200"))
    await expect(opener.page.locator(".caption")).to_contain_text("Go all in, with your last 199?")
