"""One site: a browser has one sign-in, and every page the same menu for its role."""

import re

import aiohttp
import pytest
import pytest_asyncio
from playwright.async_api import expect
from yarl import URL

from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import GetPrivacy, Privacy, PrivacyFound, SetPrivacy
from parlour.messages.arena import ARENA, Entrant, OpenTournament, Terms, TournamentFound
from parlour.messages.tables import GetTable
from tests.browser.people import PHONE, SMALL_PHONE, type_over
from tests.browser.screens import picture
from tests.browser.test_club import as_guest, link_of, play_out

pytestmark = pytest.mark.asyncio(loop_scope="module")

FOR_ALL = ["Lobby", "Leaderboards", "Tournaments"]


@pytest_asyncio.fixture(loop_scope="module", autouse=True)
async def _restored_privacy(hall):
    yield
    await hall.ask(SetPrivacy(privacy=Privacy()), Done)


async def finished_game(people, hall):
    return (await hall.record(await people.table("holdem", "random", "random", hands=1))).id


async def sign_in(person, url):
    await person.page.get_by_label("Password").fill(url)
    await person.press(person.button("Sign in"))


@pytest.mark.parametrize(
    ("role", "own_entries", "forms"),
    [
        ("visitor", [], []),
        ("player", ["Hand-ins"], ["/submissions", "/password"]),
        ("operator", ["Hand-ins", "Accounts"], ["/operator", "/accounts"]),
    ],
)
async def test_every_kind_of_page_has_the_role_s_menu(people, hall, role, own_entries, forms):
    person, game = await getattr(people, role)(), await finished_game(people, hall)
    page, who = person.page, person.name or "The operator"
    for address in ("/leaders", "/nowhere", f"/games/{game}", *forms):
        await page.goto(address)
        account = re.compile(r"^\s*Sign in\s*$" if role == "visitor" else rf"{who}\s*Sign out")
        await expect(page.get_by_label("Account", exact=True).first).to_have_text(account)
        await expect(page.get_by_label("Menu").get_by_role("link")).to_have_text(
            FOR_ALL + own_entries
        )
    await page.set_viewport_size(SMALL_PHONE["viewport"])
    assert await page.evaluate("document.documentElement.scrollWidth") <= 320
    await picture(page, f"menu-{role}")


@pytest.mark.long
@pytest.mark.parametrize("address", ["/leaders", "/accounts", pytest.param(None, id="replay")])
async def test_signing_out_on_any_page_ends_the_operator_s_session(people, hall, address):
    operator = await people.operator()
    [cookie] = await operator.page.context.cookies()
    other = await operator.page.context.new_page()
    await other.goto("/")
    await expect(other.get_by_role("link", name="Accounts")).to_be_visible()
    await operator.page.goto(address or f"/games/{await finished_game(people, hall)}")
    await operator.button("Sign out").click()
    for page in (operator.page, other):
        await expect(page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()
    assert await path_reached(hall, cookie, "/accounts") == "/sign-in"


async def path_reached(hall, cookie, address):
    kept = {"Cookie": f"{cookie['name']}={cookie['value']}"}
    async with aiohttp.ClientSession(hall.home.web_url(), headers=kept) as http:
        return (await http.get(address)).url.path


async def test_signing_in_as_someone_else_ends_the_session_before(people, hall):
    person, (name, url) = await people.operator(), await hall.account()
    [cookie] = await person.page.context.cookies()
    assert await path_reached(hall, cookie, "/accounts") == "/accounts"
    await person.page.goto("/sign-in?then=/accounts")
    await sign_in(person, url)
    await expect(person.page.locator("h1")).to_have_text("This page is closed to you")
    await expect(person.page.get_by_role("link", name=name)).to_be_visible()
    assert await path_reached(hall, cookie, "/accounts") == "/sign-in"


async def test_the_operator_sees_a_tournament_in_a_closed_hall(people, hall):
    entrants = [Entrant("keen", "parlour.heuristic"), Entrant("idle", "parlour.random")]
    terms = Terms(
        name="Shut", game="holdem", players=2, options={"hands": 1}, entrants=entrants, deals=1
    )
    async with Client(hall.url) as client:
        found = await client.request(OpenTournament(terms=terms), TournamentFound, to=ARENA)
    await hall.ask(SetPrivacy(privacy=Privacy(visitors=False, results=False)), Done)
    operator = await people.operator()
    await operator.page.goto(f"/tournaments/{found.tournament.id}?entrant=keen")
    await expect(operator.page.locator(".lead")).to_contain_text("Done")
    await operator.follow("Replay")
    await expect(operator.page.locator(".standings")).to_contain_text("keen")


@pytest.mark.long
async def test_a_visitor_signs_in_for_a_review_or_a_form_and_comes_back(people, hall):
    game, (_, url) = await finished_game(people, hall), await hall.account()
    visitor = await people.visitor()
    await visitor.page.goto(f"/games/{game}")
    await visitor.page.get_by_role("button", name="Review").first.click()
    await sign_in(visitor, url)
    await expect(visitor.page.get_by_text("Judged from what the seat could see")).to_be_visible()
    await visitor.button("Sign out").click()
    await expect(visitor.page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()
    await visitor.page.goto("/password")
    await sign_in(visitor, url)
    await expect(visitor.page.locator("h1")).to_have_text("Password")


async def test_a_member_is_added_and_signed_in_by_links_that_work_once(people, hall):
    operator, name = await people.operator(SMALL_PHONE), f"{(await hall.account('Zoë'))[0]} O'Neil"
    await operator.follow("Accounts")
    await operator.page.get_by_label("Name").fill("a/b")
    assert "cannot be a name" in await operator.send("Add, and make a sign-in link")
    await expect(operator.page.get_by_label("Name")).to_have_value("a/b")
    await operator.page.get_by_label("Name").fill(f" {name} ")
    first = (await operator.send_twice("Add, and make a sign-in link")).split()[-1]
    await expect(operator.page.get_by_role("img", name="QR code")).to_be_visible()
    await picture(operator.page, "accounts")
    phone, tablet = await people.visitor(PHONE), await people.visitor(PHONE)
    await phone.page.goto(first)
    await expect(phone.button("Play Tarot")).to_be_visible()
    await phone.page.goto(first)
    await expect(phone.page.locator("main")).to_contain_text(f"already signed in as {name}")
    await tablet.page.goto(first)
    await expect(tablet.page.get_by_role("alert")).to_contain_text("used or out of date")

    await operator.page.locator("select").select_option(name)
    await tablet.page.goto((await operator.send("Make a sign-in link")).split()[-1])
    await phone.page.reload()
    for person in (tablet, phone):
        await expect(person.page.get_by_label("Account").get_by_role("link")).to_have_text(name)


@pytest.mark.long
async def test_a_new_password_outlasts_a_double_click_and_a_reload(people, hall):
    operator, (name, _) = await people.operator(), await hall.account()
    await operator.follow("Accounts")
    assert await operator.send("Give a new password") == "Give an account."
    await operator.page.locator("select").select_option(name)
    password = (await operator.send_twice("Give a new password")).split()[-1]
    await operator.page.reload()
    await expect(operator.page.locator(".secret")).to_have_text(password)
    owner = await people.visitor()
    await owner.page.goto("/password")
    await owner.page.get_by_label("Name").fill(name)
    await sign_in(owner, password)
    await expect(owner.page.locator("h1")).to_have_text("Password")

    other = await people.operator()
    await other.page.goto(operator.page.url)
    await expect(other.page.locator("h1")).to_have_text("Accounts")
    await expect(other.page.locator(".secret")).to_have_count(0)


@pytest.mark.long
async def test_one_s_own_password_is_refused_in_words_and_changed_once(people):
    ann = await people.player()
    await ann.page.goto("/")
    await ann.follow(ann.name)
    await ann.follow("Change the password")
    for present, send, words in (
        ("a guess", ann.send, "The present password is wrong."),
        (URL(ann.url).password, ann.send_twice, "Your password is changed"),
    ):
        await expect(ann.page.get_by_label("New password")).to_be_empty()
        await ann.page.get_by_label("Present password").fill(present)
        await ann.page.get_by_label("New password").fill("a long enough password")
        assert words in await send("Change it")
    await ann.page.reload()
    await ann.follow("Sign in with the new password")
    await ann.page.get_by_label("Name").fill(ann.name)
    await sign_in(ann, "a long enough password")
    await expect(ann.button("Play Tarot")).to_be_visible()


@pytest.mark.long
async def test_the_operator_allows_guests_and_hosts_them_without_a_terminal(people, hall):
    operator = await people.operator(PHONE)
    await operator.follow("Accounts")
    await operator.page.get_by_label("lets guests in").check()
    assert await operator.send("Save privacy") == "Saved."
    assert (await hall.ask(GetPrivacy(), PrivacyFound)).privacy == Privacy(guests=True)
    await operator.follow("Lobby")
    await operator.press(operator.button("New table of Hold’em"))
    await expect(operator.button("Play Tarot")).to_have_count(0)
    await operator.page.get_by_label("Players").select_option("2")
    await type_over(operator.page.locator("[name='option:hands']"), "1")
    await operator.press(operator.button("Open the table"))
    link = await link_of(operator)
    guests = [await as_guest(people, link, name) for name in ("Gus", "Gil")]
    await expect(operator.button("Boot")).to_have_count(2)
    await operator.press(operator.button("Start"))
    await play_out(*guests)
    assert await operator.final_scores() == await guests[0].final_scores()
    await operator.say("well played")
    await expect(guests[0].page.locator(".chat li")).to_have_text("The operator well played")

    first = guests[0].page.url
    await guests[0].press(guests[0].button("Play again"))
    await guests[0].page.wait_for_url(lambda url: url != first)
    second = (await hall.ask(GetTable(table=guests[0].page.url.rpartition("/")[2]))).table
    assert second.host == "parlour.operator"
    await guests[1].page.goto("/submissions")
    await expect(guests[1].page.locator("main")).to_contain_text("A guest only joins tables")
    await expect(guests[1].page.get_by_label("Menu").get_by_role("link")).to_have_text(FOR_ALL)
