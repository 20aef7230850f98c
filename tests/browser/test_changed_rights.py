"""A change of rights reaches the pages that are already open."""

import aiohttp
import pytest
import pytest_asyncio
from playwright.async_api import expect

from parlour.messages import Done
from parlour.messages.accounts import EndSessions, Privacy, SetPrivacy
from parlour_web.gateway.sessions import Session

pytestmark = pytest.mark.asyncio(loop_scope="module")
SOON = 20_000


@pytest_asyncio.fixture(loop_scope="module")
async def close(hall):
    """Closes the shared hall for one test."""
    yield lambda **privacy: hall.ask(SetPrivacy(privacy=Privacy(**privacy)), Done)
    await hall.ask(SetPrivacy(privacy=Privacy()), Done)


@pytest.mark.parametrize("closed", ["visitors", "results"])
async def test_a_spectator_s_page_is_closed_while_the_player_plays_on(people, close, closed):
    ann = await people.player()
    spectator = await (people.visitor() if closed == "visitors" else people.player())
    table = await people.table("dominoes", ann, *["random"] * 3, deals=1)
    await spectator.page.goto(f"/tables/{table}")
    await expect(spectator.page.locator(".floor.fitted")).to_be_visible()
    await close(**{closed: False})
    await expect(spectator.page.get_by_text("This table is closed")).to_be_visible(timeout=SOON)
    spectator.heard.clear()
    await ann.play_on()
    assert spectator.heard == []


async def test_a_new_page_gets_nothing_of_a_game_that_the_gateway_still_holds(people, close, hall):
    ann, visitor = await people.player(), await people.visitor()
    table = await people.table("dominoes", ann, *["random"] * 3, deals=1)
    await visitor.page.goto(f"/tables/{table}")
    await expect(visitor.page.locator(".floor.fitted")).to_be_visible()
    await close(results=False)
    origin = hall.home.web_url()[:-1]
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{origin}/socket?table={table}", origin=origin) as socket,
    ):
        heard = [message["type"] async for frame in socket for message in frame.json()]
    assert heard == ["welcome", "problem"]


@pytest.mark.parametrize(("address", "closed"), [("/", "visitors"), ("/leaders", "results")])
async def test_a_list_is_taken_off_the_page(people, close, address, closed):
    ann, visitor = await people.player(), await people.visitor()
    table = await people.table("dominoes", ann, *["random"] * 3, deals=1)
    await visitor.page.goto(address)
    loading = visitor.page.get_by_text("Loading…")
    await expect(visitor.page.locator("h1")).to_be_visible()
    await expect(loading).to_have_count(0)
    await close(**{closed: False})
    await expect(visitor.page.locator("h1")).to_have_text(
        "This page is closed to you", timeout=SOON
    )
    await expect(visitor.page.get_by_role("link", name="Sign in to look")).to_be_visible()
    await expect(loading).to_have_count(0)
    await expect(visitor.page.locator(f"a[href='/tables/{table}'], table.grid")).to_have_count(0)


async def test_a_member_is_told_that_the_leaderboard_is_closed(people, close):
    ann = await people.player()
    await close(results=False)
    await ann.page.goto("/")
    await ann.follow("Leaderboards")
    await expect(ann.page.locator("main")).to_contain_text("closed until the operator opens them")
    await expect(ann.page.get_by_text("Loading…")).to_have_count(0)
    await expect(ann.page.get_by_role("link", name="Sign in")).to_have_count(0)


async def test_a_page_is_signed_out_when_its_session_ends_elsewhere(people, hall):
    ann = await people.player()
    await ann.page.goto("/")
    await expect(ann.button("Sign out")).to_be_visible()
    [cookie] = await ann.page.context.cookies()
    digest = Session.from_cookie(cookie["value"]).digest
    await hall.ask(EndSessions(name=ann.name, digest=digest, everywhere=False), Done)
    await expect(ann.page.get_by_role("link", name="Sign in", exact=True)).to_be_visible(
        timeout=SOON
    )
