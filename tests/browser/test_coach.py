"""Levels of opponent, hints and reviews, on a phone."""

import asyncio

import pytest
from playwright.async_api import expect

from parlour import find_game, game_names
from parlour._house.coach import coach_of, review
from parlour_web.gateway.coach import REVIEWS_AT_ONCE
from parlour_web.pages.replay import replay_page
from tests.browser.people import PHONE, taker_s_deal
from tests.browser.screens import faults_on_phones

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


@pytest.mark.long
async def test_the_lobby_seats_the_chosen_level_and_a_practice_table_has_hints(people):
    ann = await people.player("ann", PHONE)
    await ann.page.goto("/")
    await ann.page.get_by_label("Opponents").select_option("Easy")
    await ann.page.get_by_label("Practise with hints").check()
    await ann.press(ann.button("Play Dominoes"))
    await expect(ann.page.locator(".seats li", has_text="Easy bot")).to_have_count(3)
    await expect(ann.button("Hint")).to_be_visible()

    await ann.page.goto("/")
    await ann.page.get_by_label("Opponents").select_option("Hard")
    await ann.page.get_by_label("Practise with hints").uncheck()
    await ann.press(ann.button("New table of Dominoes"))
    await ann.press(ann.button("Open the table"))
    await ann.press(ann.button("Fill with bots and start"))
    await expect(ann.page.locator(".seats li", has_text="Hard bot")).to_have_count(3)
    turn = int(await ann.turn())
    await expect(ann.button("Hint")).to_have_count(0)
    assert await ann.page.evaluate(HINT, turn) == "hints are given only at unrated tables"


async def test_a_hint_is_for_one_s_own_turn_and_the_others_are_told_once(people):
    ann, bob = await people.player("ann", PHONE), await people.player("bob", PHONE)
    await people.table("holdem", bob, ann, hands=1)
    turn = int(await ann.turn())
    assert await bob.page.evaluate(HINT, turn) == "a hint is for your own turn"
    await ann.press(ann.button("Hint"))
    await expect(bob.page.locator(".notice")).to_have_text(f"{ann.name} asked for a hint")
    await expect(ann.page.locator(".caption")).to_contain_text("Hint: ")
    assert await faults_on_phones(ann.page, "hint-holdem") == []
    await ann.press(ann.button("Cancel"))
    await ann.press(ann.button("Hint"))
    await ann.press(ann.button("Confirm"))
    await expect(ann.button("Hint")).to_have_count(0)
    await expect(bob.page.locator(".chat li")).to_have_count(1)
    assert not any(message.get("hint") for message in bob.heard)


async def hinted_move(person):
    await person.press(person.button("Hint"))
    await expect(person.page.locator(".caption")).to_contain_text("Hint: ")
    return [it["hint"]["move"] for it in person.heard if it["type"] == "hinted"][-1]


async def cards_with(person, mark):
    cards = person.page.locator(f".hand .{mark}")
    return set(await cards.evaluate_all("cards => cards.map(card => card.dataset.card)"))


async def test_a_hinted_tile_and_follower_are_marked_and_outlast_a_zoom(people):
    ann = await people.player("ann", PHONE)
    await people.table("carcassonne", ann, "heuristic")
    move = await hinted_move(ann)
    square = await ann.page.locator(".square.proposed").get_attribute("data-square")
    assert move.startswith(f"tile {square} ")
    assert await faults_on_phones(ann.page, "hint-carcassonne") == []
    await ann.press(ann.button("Zoom out"))
    await expect(ann.page.locator("button.proposed")).to_have_attribute("data-move", move)
    await ann.press(ann.button("Confirm"))
    move = await hinted_move(ann)
    await expect(ann.page.locator("button.proposed")).to_have_attribute("data-move", move)
    await expect(ann.page.locator(".spot.proposed")).to_have_count(int(move != "pass"))
    assert await faults_on_phones(ann.page, "hint-follower") == []


async def test_a_hinted_discard_or_handful_is_marked_and_leaves_one_s_own_choice(people):
    own = [*(f"{rank}T" for rank in range(12, 22)), "1H", "2H", "3H", "KC", "KD"]
    ann, deal = await people.player("ann", PHONE), taker_s_deal(own)
    await people.table("tarot", ann, *["heuristic"] * 4, deals=1, deal=deal, taker=0, call="KS")
    await ann.press(ann.button("No slam"))
    await ann.button("Discard (0 of 3)").wait_for()
    await ann.press(ann.page.locator("[data-card='1H']"))
    for verb, chosen in (("discard", {"1H"}), ("handful", set())):
        move = await hinted_move(ann)
        assert move.split()[0] == verb
        assert await cards_with(ann, "proposed") == set(move.split()[1:])
        await expect(ann.page.locator("button.move.proposed")).to_be_enabled()
        assert await faults_on_phones(ann.page, f"hint-{verb}") == []
        await ann.press(ann.button("Cancel"))
        assert await cards_with(ann, "chosen") == chosen
        await hinted_move(ann)
        await ann.press(ann.button("Confirm"))


async def test_a_hinted_bet_is_set_on_the_slider_and_its_button(people):
    ann = await people.player("ann", PHONE)
    await people.table("holdem", ann, "random", hands=30)
    while not (move := await hinted_move(ann)).startswith("raise"):
        await expect(ann.page.locator("button.proposed")).to_have_attribute("data-move", move)
        await ann.press(ann.button("Confirm"))
    await expect(ann.page.locator("button.proposed")).to_have_attribute("data-move", move)
    await expect(ann.page.get_by_role("slider")).to_have_value(move.split()[1])


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize("game", game_names())
async def test_every_game_sets_up_its_hints_on_the_controls(people, game):
    ann, rivals = await people.player("ann", PHONE), find_game(game).default_players - 1
    await people.table(game, ann, *["heuristic"] * rivals)
    for _ in range(6):
        turn = await ann.turn()
        await hinted_move(ann)
        await expect(ann.page.locator(".stage button.proposed").first).to_be_in_viewport()
        await ann.press(ann.button("Confirm"))
        assert await ann.turn() != turn
        await asyncio.sleep(2)  # each hint is a line of chat, of which five fit in ten seconds


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize("game", game_names())
async def test_a_review_marks_the_better_move_apart_from_the_one_played(people, hall, game):
    options = {"holdem": {"hands": 8}, "omaha": {"hands": 8}, "tarot": {"deals": 2}}.get(game, {})
    ann, seats = await people.player("ann", PHONE), ["random"] * find_game(game).default_players
    record = await hall.record(await people.table(game, *seats, **options))
    found = review(record, 0, budget=coach_of(game).budget // 10)
    page = await asyncio.to_thread(replay_page, record, 0, review=found)
    await ann.page.route(
        "/reviewed", lambda it: it.fulfill(body=page.html, content_type="text/html")
    )
    await ann.page.goto("/reviewed")
    await ann.page.locator(".mistake").first.wait_for()
    for number, mistake in enumerate(await ann.page.locator(".mistake").all()):
        await ann.press(mistake)
        assert await ann.page.locator(".stage .proposed").count()
        assert await ann.page.locator(".stage .played:not(.proposed)").count()
        await expect(ann.page.locator(".caption")).not_to_contain_text("a the")
        assert await faults_on_phones(ann.page, f"review-{game}-{number}") == []


@pytest.mark.long
async def test_a_replay_s_button_lists_the_costliest_moves_and_shows_each(people):
    ann, visitor = await people.player("ann", PHONE), await people.visitor()
    table = await people.table("dominoes", ann, *["heuristic"] * 3, deals=1)
    await ann.play_on()
    await ann.press(ann.page.get_by_role("link", name="Replay"))
    await ann.press(ann.button(f"Review {ann.name}"))
    await expect(ann.page.locator(".caption")).to_contain_text("Better: ")
    await expect(ann.page.locator(".hand .card.proposed")).to_have_count(1)
    await expect(ann.page.locator(".stage button.played:not(.proposed)")).to_have_count(1)
    assert await faults_on_phones(ann.page, "review") == []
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
