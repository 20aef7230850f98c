"""A page shows the present, whatever happened while it was away."""

import asyncio

import pytest
from playwright.async_api import expect

from parlour.messages import Done
from parlour.messages.accounts import EndSessions
from tests.browser.people import PHONE, Person
from tests.support.hall import Hall

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.long]


async def test_coming_back_to_a_game_shows_it_as_it_is(people, hall):
    ann = await people.player(device=PHONE)
    table = await people.table("carcassonne", ann, "heuristic")
    for _ in range(6):
        await ann.turn()
        await ann.move()
    turn = await ann.turn()
    # Ending the sessions closes their connection, so the gateway has kept nothing of the game.
    await hall.ask(EndSessions(name=ann.name), Done)
    await expect(ann.page.get_by_role("alert")).to_contain_text("Your session has ended")
    back = await people.visitor(PHONE)
    await back.page.request.post("/session", data={"password": ann.url})
    await back.page.goto("/")
    await back.press(back.page.get_by_role("link", name="Your seat").first)
    await back.page.wait_for_url(f"/tables/{table}")
    assert await back.turn() == turn
    assert len([frame for it in back.heard for frame in it.get("frames", ())]) == 1


async def test_signing_out_takes_the_hand_off_every_tab_and_says_to_sign_in(people):
    ann = await people.player(device=PHONE)
    await people.table("dominoes", ann, "random", "random", "random", terms={"private": True})
    await ann.turn()
    other = await ann.page.context.new_page()
    await other.goto("/")
    await ann.press(other.get_by_role("button", name="Sign out"))
    await expect(ann.page.get_by_text("signing in may help")).to_be_visible()
    await expect(ann.page.locator(".hand")).to_have_count(0)

    await ann.press(ann.page.get_by_role("link", name="Sign in to look"))
    await ann.page.get_by_label("Password").fill(ann.url)
    await ann.press(ann.button("Sign in"))
    await expect(ann.page.locator(".hand")).to_be_visible()


async def test_a_lost_connection_is_not_mentioned_once_it_is_back(people):
    ann = await people.player(device=PHONE)
    sockets, is_down = [], False

    async def route(socket):
        sockets.append(socket)
        await socket.close() if is_down else socket.connect_to_server()

    await ann.page.route_web_socket("**/socket", route)
    await ann.page.goto("/")
    await ann.button("Play Dominoes").wait_for()
    is_down = True
    await sockets[-1].close()
    await expect(ann.page.get_by_role("alert")).to_contain_text("connection")
    await ann.press(ann.button("Play Dominoes"))
    await expect(ann.page.get_by_role("alert")).to_contain_text("cannot be reached")
    is_down = False
    await expect(ann.page.get_by_role("alert")).to_have_count(0)


async def test_a_session_and_its_game_outlast_a_restart_of_the_hall(browser, tmp_path):
    with Hall(tmp_path) as hall:
        ann = await Person.at(browser, device=PHONE, base_url=hall.home.web_url())
        await ann.page.request.post("/session", data={"password": (await hall.account())[1]})
        await ann.page.goto("/")
        await ann.press(ann.button("Play Dominoes"))
        await ann.page.wait_for_url("/tables/*")
        await ann.turn()
        for command in ("down", "up"):
            await asyncio.to_thread(hall.shell.run, command)
        await ann.turn()
        await ann.move()
        await expect(ann.page.locator(".hand [data-card]")).to_have_count(7)
        await expect(ann.page.get_by_role("alert")).to_have_count(0)
