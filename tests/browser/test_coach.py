"""Levels of opponent, hints and reviews, on a phone."""

import pytest
from playwright.async_api import expect

from parlour_web.gateway.coach import REVIEWS_AT_ONCE
from tests.browser.people import PHONE, SMALL_PHONE
from tests.browser.test_phones import show_on

pytestmark = pytest.mark.asyncio(loop_scope="module")

HINT = """async (turn) => {
  const socket = new WebSocket(`ws://${location.host}/socket?table=${location.pathname.slice(8)}`);
  return new Promise((resolve) => (socket.onmessage = ({ data }) => {
    for (const message of JSON.parse(data)) {
      if (message.type === "progress") socket.send(JSON.stringify({ type: "ask_hint", turn }));
      if (message.type === "hinted") resolve(message.refusal ?? "a hint");
    }
  }));
}"""


async def test_the_lobby_seats_the_chosen_level_and_a_practice_table_has_hints(people):
    ann = await people.player("ann", PHONE)
    await ann.page.goto("/")
    await ann.page.get_by_label("Opponents").select_option("Easy")
    await ann.page.get_by_label("Practise with hints").check()
    await ann.press(ann.button("Play Dominoes"))
    await expect(ann.page.locator(".seats li", has_text="heuristic-easy")).to_have_count(3)
    await expect(ann.button("Hint")).to_be_visible()

    await ann.page.goto("/")
    await ann.page.get_by_label("Opponents").select_option("Hard")
    await ann.page.get_by_label("Practise with hints").uncheck()
    await ann.press(ann.button("New table of Dominoes"))
    await ann.press(ann.button("Open the table"))
    await ann.press(ann.button("Fill with bots and start"))
    await expect(ann.page.locator(".seats li", has_text="search")).to_have_count(3)
    turn = int(await ann.turn())
    await expect(ann.button("Hint")).to_have_count(0)
    assert await ann.page.evaluate(HINT, turn) == "hints are given only at unrated tables"


async def test_a_hint_is_for_one_s_own_turn_and_the_others_are_told_once(people):
    ann, bob = await people.player("ann", PHONE), await people.player("bob", PHONE)
    await people.table("holdem", bob, ann, hands=1)
    turn = int(await ann.turn())
    assert await bob.page.evaluate(HINT, turn) == "a hint is for your own turn"
    await ann.press(ann.button("Hint"))
    await expect(bob.page.locator(".hint-notice")).to_have_text(f"{ann.name} asked for a hint")
    await show_on(bob, PHONE["viewport"], "told-of-a-hint")
    await expect(ann.page.locator(".caption")).to_contain_text("Hint: ")
    await show_on(ann, SMALL_PHONE["viewport"], "hint-holdem")
    await ann.press(ann.button("Cancel"))
    await show_on(ann, SMALL_PHONE["viewport"], "before-a-hint")
    await ann.press(ann.button("Hint"))
    await ann.press(ann.button("Confirm"))
    await expect(ann.button("Hint")).to_have_count(0)
    await expect(bob.page.locator(".chat li")).to_have_count(1)
    assert not any(message.get("hint") for message in bob.heard)


@pytest.mark.long
async def test_a_hinted_tile_is_shown_on_the_board(people):
    ann = await people.player("ann", PHONE)
    await people.table("carcassonne", ann, "heuristic")
    await ann.press(ann.button("Hint"))
    chosen = ann.page.locator(".square[aria-pressed=true]")
    await expect(chosen).to_have_count(1)
    await show_on(ann, PHONE["viewport"], "hint-carcassonne")
    [hint] = [message["hint"] for message in ann.heard if message["type"] == "hinted"]
    assert hint["move"].startswith(f"tile {await chosen.get_attribute('data-square')} ")


async def test_a_replay_s_button_lists_the_costliest_moves_and_shows_each(people):
    ann, visitor = await people.player("ann", PHONE), await people.visitor()
    table = await people.table("dominoes", ann, *["heuristic"] * 3, deals=1)
    await ann.play_on()
    await ann.press(ann.page.get_by_role("link", name="Replay"))
    await ann.press(ann.button(f"Review {ann.name}"))
    await expect(ann.page.locator(".caption")).to_contain_text("Better: ")
    await expect(ann.page.locator(".hand .card.chosen")).to_have_count(1)
    await show_on(ann, PHONE["viewport"], "review")
    await ann.press(ann.button("To the end"))
    mistake = ann.page.locator(".mistake").last
    await ann.press(mistake)
    await expect(ann.page.locator(".caption")).to_have_text(await mistake.text_content())
    await expect(ann.page.locator(".caption")).to_be_in_viewport()

    async def status(person, seat):
        return (await person.page.request.get(f"/games/{table}-1", params={"review": seat})).status

    assert [await status(ann, seat) for seat in ("4", "-1", "x", "")] == [400] * 4
    assert await status(visitor, 0) == 401
    assert {await status(ann, 0) for _ in range(REVIEWS_AT_ONCE)} == {200}
