"""Friends find each other, and nobody meets a dead end."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.people import PHONE, type_over

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.long
async def test_two_who_play_again_meet_with_their_chat_and_without_the_booted(people):
    ann, bob, eve = [await people.player(name, PHONE) for name in ("ann", "bob", "eve")]
    first = await people.hosted(ann, bob, eve, options={"deals": 1})
    await ann.press(ann.button("Fill with bots and start"))
    ann.page.on("dialog", lambda dialog: dialog.accept())
    await ann.turn()
    await ann.press(ann.button("Boot").last)
    await ann.say("good luck")
    await asyncio.gather(
        ann.turn(), expect(eve.page.get_by_text("You were booted")).to_be_visible()
    )

    async def play_out(person):
        while await person.turn():
            await person.move()
        await expect(person.button("Play again")).to_be_visible()

    await asyncio.gather(play_out(ann), play_out(bob))
    await bob.say("again?")
    await expect(ann.page.locator(".chat li")).to_have_count(2)
    await asyncio.gather(*(it.press(it.button("Play again")) for it in (ann, bob)))
    for person in (ann, bob):
        await person.page.wait_for_url(lambda url: first not in url)
        await expect(person.page.locator(".chat li")).to_have_count(2)
    assert ann.page.url == bob.page.url
    await expect(ann.page.locator(".seats li")).to_contain_text([ann.name, bob.name, "Open", "bot"])
    await eve.page.goto(ann.page.url)
    await expect(eve.page.get_by_text("You were booted")).to_be_visible()


@pytest.mark.long
async def test_between_two_games_a_table_says_which_comes_next(people):
    ann = await people.player(device=PHONE)
    await people.hosted(ann, games=2, options={"deals": 1})
    await ann.press(ann.button("Fill with bots and start"))
    await ann.play_on()
    await expect(ann.page.locator(".ending")).to_contain_text(
        "Game 2 of 2 begins when you start it"
    )
    await expect(ann.page.locator(".ending")).not_to_contain_text("The game is over")
    asked = []
    ann.page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss())[1])
    await ann.press(ann.button("Close the table"))
    assert asked == ["Close the table after 1 of 2 games?"]
    await ann.press(ann.button("Start"))
    await expect(ann.page.locator(".hand [data-move]")).to_have_count(8)


async def test_every_wrong_address_has_a_page_that_leads_on(people):
    visitor = await people.visitor(PHONE)
    for address, heading in {
        "/games/nosuch-1": "Not found",
        "/nowhere": "Not found",
        "/leaders/": "Leaderboards",
        "/leaders/chess": "No such game",
        "/players/50%": "No such player",
        "/players/nobody": "No such player",
        "/tables/nosuch": "No such table",
        "/tournaments/nosuch": "No such tournament",
        "/rules/tarot": "Rules of Tarot",
    }.items():
        await visitor.page.goto(address)
        await expect(visitor.page.locator("h1")).to_have_text(heading)
        await expect(visitor.page.get_by_role("link", name="Parlour")).to_be_visible()
        await expect(visitor.page.get_by_role("alert")).to_have_count(0)


async def test_a_form_states_its_limits_and_outlives_a_number_past_them(people):
    ann = await people.player(device=PHONE)
    await ann.page.goto("/")
    await ann.press(ann.button("New table of Dominoes"))
    form = ann.page.locator("form.terms")
    await expect(form).to_contain_text("How many deals make a game. From 1 to 1,000.")
    await form.evaluate("(form) => (form.noValidate = true)")
    await type_over(ann.page.get_by_label("Games", exact=True), "99999")
    await ann.press(ann.button("Open the table"))
    await expect(form.locator("output")).to_have_text("Games must be at most 10,000.")
    await ann.page.get_by_label("Players").dispatch_event("change")  # a redraw keeps the answer
    await expect(form.locator("output")).to_have_text("Games must be at most 10,000.")
    await type_over(ann.page.get_by_label("Games", exact=True), "2")
    await ann.press(ann.button("Open the table"))
    await expect(ann.page.locator(".seats li").first).to_contain_text(ann.name)
    await expect(ann.page.get_by_role("link", name="Rules of Dominoes")).to_be_visible()
