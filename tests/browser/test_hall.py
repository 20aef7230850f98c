import asyncio
import re

import aiohttp
import pytest
from playwright.async_api import expect

from parlour._protocol.names import HALL
from parlour._statistics.standings_text import cells
from parlour.client import Client
from parlour.messages.arena import (
    ARENA,
    Entrant,
    GetStandings,
    OpenTournament,
    StandingsFound,
    StartTournament,
    Terms,
    TournamentFound,
)
from parlour.messages.games import Play, YourTurn
from parlour.messages.tables import CreateTable, TableFound, TimeControl
from parlour_ops.signin import signin_link
from tests.browser.people import PHONE, type_over
from tests.support.hall import Guest
from tests.support.sessions import HOUSE, SHORT

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<img src=x onerror=\"document.title='run'\"><b>KH</b> &amp; <script>alert(1)</script>"


async def test_the_link_signs_in_once_and_one_click_begins_a_game(people, hall):
    link = await asyncio.to_thread(signin_link, hall.home)
    first, second = await people.visitor(), await people.visitor()
    await first.page.goto(link)
    await first.button("Play Dominoes").click()
    await first.page.wait_for_url("/tables/*")
    assert await first.turn()
    await expect(first.page.locator(".hand [data-move]")).to_have_count(8)

    await second.page.goto(link)
    await expect(second.page.get_by_role("alert")).to_contain_text("used or out of date")
    await expect(second.page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()


async def test_an_account_s_url_signs_in_and_signing_out_reaches_every_tab(people, hall):
    name, url = await hall.account("Zoë O'Neil ")
    zoe = await people.visitor()
    await zoe.page.goto("/sign-in")
    await zoe.page.get_by_label("Password").fill(f" {url} ")
    await zoe.button("Sign in").click()
    await expect(zoe.page.get_by_role("link", name=name)).to_be_visible()

    other = await zoe.page.context.new_page()
    await other.goto("/leaders")
    await expect(other.get_by_role("link", name=name)).to_be_visible()
    await zoe.button("Sign out").click()
    await expect(other.get_by_role("link", name="Sign in", exact=True)).to_be_visible()


async def test_a_host_opens_a_table_where_people_sit_stand_are_booted_and_joined_by_bots(people):
    ann, bob = await people.player("ann"), await people.player("bob")
    await ann.page.goto("/")
    await ann.button("New table of Tarot").click()
    await ann.page.get_by_label("Players").select_option("3")
    await type_over(ann.page.get_by_label("Deals"), "0")
    await ann.button("Open the table").click()
    await expect(ann.page.locator("dialog output")).to_contain_text("Deals must be at least 1")
    await ann.page.get_by_label("Deals").fill(" 2 ")
    await ann.button("Open the table").click()
    seats = ann.page.locator(".seats li")
    await expect(seats.nth(0)).to_contain_text(ann.name)

    await bob.page.goto("/")
    await bob.page.get_by_role("row").filter(has_text=ann.name).get_by_text("Join").click()
    await expect(seats.nth(1)).to_contain_text(bob.name)
    await bob.button("Stand up").click()
    await expect(seats.nth(1)).to_contain_text("Open")
    await bob.button("Sit here").last.click()
    ann.page.on("dialog", lambda dialog: dialog.accept())
    await ann.button("Boot").click()
    await expect(bob.page.get_by_role("heading", name="You were booted")).to_be_visible()

    await ann.page.get_by_label("Add a bot to seat 2").select_option("random")
    await expect(seats.nth(1)).to_contain_text("Random bot")
    await ann.button("Fill with bots and start").click()
    await expect(ann.page.locator(".hand [data-card]")).to_have_count(24)
    await expect(ann.page.locator(".heading")).to_contain_text("1 of 2")
    await expect(ann.page.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d"))


async def test_whoever_stands_up_in_mid_game_sees_no_hand_until_they_return(people):
    ann, bob = await people.player(), await people.player()
    await people.table("dominoes", bob, ann, "random", "random")
    await expect(ann.page.locator(".hand [data-card]")).to_have_count(8)
    hand = await ann.hand()
    ann.page.on("dialog", lambda dialog: dialog.accept())
    await ann.button("Stand up").click()
    await expect(ann.page.locator(".hand")).to_have_count(0)
    await expect(bob.page.locator(".plate[data-seat='1']")).to_contain_text("Away")
    await ann.button("Return to your seat").click()
    await expect(ann.page.locator(".hand [data-card]")).to_have_count(8)
    assert await ann.hand() == hand


async def test_markup_in_chat_stays_text(people):
    ann, visitor = await people.player(), await people.visitor()
    table = await people.table("dominoes", ann, "random", "random", "random")
    await ann.say(MARKUP)
    await visitor.page.goto(f"/tables/{table}")
    await expect(visitor.page.get_by_text("Sign in to chat.")).to_be_visible()
    await ann.say("and again")
    for page in (ann.page, visitor.page):
        lines = [f"{ann.name} {MARKUP}", f"{ann.name} and again"]
        await expect(page.locator(".chat li")).to_have_text(lines)
        await expect(page.locator(".chat").locator("img, script, bdi *")).to_have_count(0)


@pytest.mark.long
async def test_all_of_an_account_s_tabs_share_one_connection_and_one_seat(people, hall):
    ann = await people.player()
    table = await people.table("dominoes", ann, "random", "random", "random")
    tabs = [await ann.page.context.new_page() for _ in range(3)]
    for tab, address in zip(tabs, ["/", f"/tables/{table}", f"/tables/{table}"], strict=True):
        await tab.goto(address)
        await expect(tab.get_by_role("link", name=ann.name).first).to_be_visible()
    await ann.turn()
    await ann.move()
    for tab in tabs[1:]:
        await expect(tab.locator(".hand [data-card]")).to_have_count(7)

    admin = f"http://{HALL}:{hall.home.secrets().broker}@127.0.0.1:{hall.ports.admin}"
    async with (
        aiohttp.ClientSession() as session,
        session.get(f"{admin}/api/connections/username/{ann.name}%2Fbrowser") as response,
    ):
        assert len(await response.json()) == 1


async def test_a_finished_game_reaches_the_leaderboard_the_player_s_page_and_a_replay(people):
    ann = await people.player(device=PHONE)
    await people.table("dominoes", ann, "random", "random", "random", deals=1, seed=None)
    scores = await ann.play_on()
    await expect(ann.button("Play again")).to_be_visible()
    await ann.page.goto("/leaders/dominoes")
    await ann.page.locator(".grid").get_by_role("link", name=ann.name, exact=True).click()
    await expect(ann.page.get_by_role("row").filter(has_text=" of ")).to_have_count(1)
    counts = ann.page.get_by_role("row").filter(has_text=" of ").locator("td:visible")
    outcome = await ann.page.locator(".outcome").inner_text()
    expected = [str(int(it == outcome)) for it in ("Won", "Lost", "Tied", "Forfeited")]
    assert (await counts.all_inner_texts())[2:] == expected
    await ann.page.get_by_role("link", name="Replay").click()
    assert await ann.final_scores() == scores
    await expect(ann.page.locator(".hand [data-card]")).to_have_count(8)


async def test_a_visitor_reads_a_tournament_s_standings_with_their_intervals(people, hall):
    entrants = [Entrant("<b>keen</b>", "parlour.heuristic"), Entrant("idle", "parlour.random")]
    terms = Terms(
        name="Spring cup",
        game="dominoes",
        players=4,
        options={"deals": 1},
        entrants=entrants,
        deals=3,
    )
    async with Client(hall.url) as operator:
        opening = OpenTournament(terms=terms, seed="1")
        opened = await operator.request(opening, TournamentFound, to=ARENA)
    visitor = await people.visitor()
    await visitor.page.goto("/tournaments")
    await visitor.page.get_by_role("link", name="Spring cup").click()
    await expect(visitor.page.locator(".lead")).to_contain_text("Done")
    await expect(visitor.page.locator(".whisker i")).to_have_count(2)
    row = visitor.page.get_by_role("row").filter(has_text="<b>keen</b>")
    await expect(row.first).to_contain_text(re.compile(r"\d to [-+]?\d"))
    async with Client(hall.url) as operator:
        asked = GetStandings(tournament=opened.tournament.id)
        headings, rows = cells((await operator.request(asked, StandingsFound, to=ARENA)).standings)
    grid = visitor.page.locator("table", has=visitor.page.locator(".whisker"))
    await expect(grid.locator("th")).to_have_text([text.removesuffix(">") for text in headings])
    await expect(grid.locator("td")).to_have_text([cell for cells in rows for cell in cells])

    await row.first.get_by_role("link", name="<b>keen</b>").click()
    await visitor.page.wait_for_url("**entrant=*")
    await expect(visitor.page.get_by_role("link", name="Replay")).to_have_count(3)
    await visitor.page.get_by_role("link", name="Replay").first.click()
    await expect(visitor.page.locator(".standings")).to_contain_text("<b>keen</b>")
    await expect(visitor.page.locator(".standings")).to_contain_text("idle")
    await visitor.page.get_by_role("link", name="Spring cup").click()
    await expect(visitor.page.locator(".lead")).to_contain_text("Done")


@pytest.mark.long
async def test_a_tournament_s_forfeits_lead_to_their_games(people, hall):
    name, _ = await hall.account()
    entrants = [Entrant("Asleep", name), Entrant("Awake", "parlour.random")]
    terms = Terms(
        name="Cup",
        game="dominoes",
        players=4,
        options={"deals": 1},
        entrants=entrants,
        deals=2,
        wait=3600,
        time=TimeControl(move=0.5, bank=0, startup=0),
    )
    async with Client(hall.url) as operator:
        found = await operator.request(OpenTournament(terms=terms), TournamentFound, to=ARENA)
    visitor = await people.visitor(PHONE)
    await visitor.page.goto(f"/tournaments/{found.tournament.id}")
    await expect(visitor.page.locator(".lag")).to_contain_text("count only the 0 deals")
    async with Client(hall.url) as operator:
        start = StartTournament(tournament=found.tournament.id)
        await operator.request(start, TournamentFound, to=ARENA)
    await expect(visitor.page.locator(".lead")).to_contain_text("Done")
    await expect(visitor.page.locator(".lag")).to_have_count(0)
    await visitor.press(visitor.page.get_by_role("link", name="2 forfeits"))
    await visitor.page.wait_for_url("**forfeits*")
    await expect(visitor.page.locator(".scores")).to_have_text([re.compile("Asleep forfeit")] * 2)


async def test_an_author_watches_their_bot_and_plays_another_table_meanwhile(people, hall):
    ann = await people.player(device=PHONE)
    async with Guest(ann.url) as bot:
        terms = CreateTable(game="dominoes", seats=[ann.name, *HOUSE], **SHORT)
        table = (await bot.client.request(terms, TableFound)).table
        await ann.page.goto(f"/tables/{table.id}")
        await expect(ann.page.locator(".notice")).to_contain_text("Your bot is playing")
        turn = await bot.next(YourTurn)
        bot.client.send(
            Play(game_id=turn.game_id, turn=turn.turn, move=turn.default), turn.answer_to
        )
        await expect(ann.page.locator(".hand [data-card]")).to_have_count(7)
        await expect(ann.page.locator("[data-turn]")).to_have_count(0)
        await ann.press(ann.button("Take over"))
        assert await ann.turn()

        await ann.page.goto("/")
        await ann.press(ann.button("Play Dominoes"))
        await ann.page.wait_for_url("/tables/*")
        assert await ann.turn()
        assert {it.game_id for it in bot.heard if isinstance(it, YourTurn)} == {table.game_id}
