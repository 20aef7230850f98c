"""A club's evening: a host, guests and members on phones, and several games added up."""

import asyncio
import csv
from collections import Counter

import pytest
import pytest_asyncio
from playwright.async_api import expect
from yarl import URL

from parlour import ParlourError
from parlour.messages import Done
from parlour.messages.accounts import AddAccount, Privacy, SetPrivacy
from parlour.messages.tables import GetRecord, GetTable, RecordFound
from tests.browser.people import PHONE, SMALL_PHONE, type_over
from tests.browser.screens import SCREENS, faults_on_phones, picture

pytestmark = pytest.mark.asyncio(loop_scope="module")

ONE_HAND = {"game": "holdem", "players": 2, "options": {"hands": 1}}


@pytest_asyncio.fixture(loop_scope="module")
async def takes_guests(hall):
    await hall.ask(SetPrivacy(privacy=Privacy(guests=True)), Done)
    yield
    await hall.ask(SetPrivacy(privacy=Privacy()), Done)


async def link_of(host):
    await host.press(host.button("Link and QR code"))
    await expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    await picture(host.page, "qr-code")
    link = await host.page.get_by_label("The link", exact=True).input_value()
    await host.press(host.button("Done"))
    return link


async def invite(host, name):
    await host.page.get_by_label("A player to invite").fill(name)
    await host.press(host.button("Invite"))


async def as_guest(people, link, name):
    guest = await people.visitor(SMALL_PHONE)
    await guest.page.goto(link)
    await guest.page.get_by_label("Your name").fill(name)
    await picture(guest.page, "guest")
    await guest.press(guest.button("Join the table"))
    return guest


async def play_out(*players):
    for person in players:
        await expect(person.page.locator(".ending")).to_have_count(0)
    await asyncio.gather(*(person.play_on() for person in players))


async def totals_shown(within):
    rows = await within.locator(".totals tr").evaluate_all(
        "rows => rows.map(row => [row.children[1].textContent, row.lastChild.textContent])"
    )
    return {name: int(text.replace("−", "-").replace(",", "")) for name, text in rows}


async def totals_recorded(hall, *games):
    totals = Counter()
    for game in games:
        record = (await hall.ask(GetRecord(game_id=game), RecordFound)).record
        totals.update(dict(zip(record.players, record.scores, strict=True)))
    return dict(totals)


async def test_a_series_goes_on_without_its_host_and_is_added_up_through_play_again(people, hall):
    host, ann, bob = [await people.player(name, PHONE) for name in ("host", "ann", "bob")]
    terms = {"games": 2, "private": True, "seats": [], "players_continue": True}
    first = await people.hosted(host, ann, bob, **ONE_HAND, **terms)
    await expect(ann.button("Start")).to_have_count(0)
    await host.press(host.button("Start"))
    await play_out(ann, bob)
    await expect(ann.page.locator(".ending")).to_contain_text("Total after 1 game")
    await host.page.goto("about:blank")
    await bob.press(bob.button("Start"))
    await play_out(ann, bob)

    for person in (ann, bob):
        await person.press(person.button("Play again"))
        await person.page.wait_for_url(lambda url: first not in url)
    second = ann.page.url.rpartition("/")[2]
    assert (await hall.ask(GetTable(table=second))).table.host == host.name
    await play_out(ann, bob)
    games = f"{first}-1", f"{first}-2", f"{second}-1"
    expected = await totals_recorded(hall, *games)
    records = [(await hall.ask(GetRecord(game_id=game), RecordFound)).record for game in games]
    assert [record.players[0] for record in records] == [ann.name, bob.name, ann.name]
    await expect(ann.page.locator(".ending")).to_contain_text("Total after 3 games")
    assert await totals_shown(ann.page) == expected
    assert await faults_on_phones(ann.page, "running-total") == []
    await bob.press(bob.button("Scores"))
    await expect(bob.page.get_by_role("dialog")).to_contain_text("Total after 3 games")

    await host.page.goto(f"/sheets/{first}")
    await expect(host.page.get_by_label("Scores by game").get_by_role("link")).to_have_count(3)
    assert await totals_shown(host.page) == expected
    await picture(host.page, "sheet")
    address = await host.page.get_by_role("link", name="Download as CSV").get_attribute("href")
    saved = (await (await host.page.request.get(address)).body()).decode("utf-8-sig")
    rows = list(csv.DictReader(saved.splitlines()))
    assert {row["Player"]: int(row["Total"]) for row in rows} == expected
    assert all(sum(int(row[f"Game {it}"]) for it in "123") == int(row["Total"]) for row in rows)
    await host.press(host.page.get_by_role("link", name="Game 2"))
    await expect(host.page.locator(".standings")).to_contain_text(ann.name)

    stranger = await people.player()
    for closed in (address, f"/games/{first}-1"):
        assert (await stranger.page.request.get(closed)).status == 404


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_five_guests_on_phones_play_three_games_of_tarot(people, hall, takes_guests):
    host = await people.player("host", PHONE)
    await host.page.goto("/")
    await host.press(host.button("New table of Tarot"))
    await host.page.get_by_label("Players").select_option("5")
    await type_over(host.page.get_by_label("Games", exact=True), "3")
    await type_over(host.page.get_by_label("Deals"), "1")
    await host.page.locator("[name='option:taker']").select_option("Seat 2")
    await host.page.get_by_label("I play too").uncheck()
    await host.press(host.button("Open the table"))
    link = await link_of(host)
    names = "Amélie", "Bruno", "Chloé", "Didier", "Élise"
    guests = [await as_guest(people, link, name) for name in names]
    await expect(host.button("Boot")).to_have_count(5)
    await picture(host.page, "waiting-room")
    for starter in (host, *guests[:2]):
        await starter.press(starter.button("Start"))
        await play_out(*guests)
    table = host.page.url.rpartition("/")[2]
    for person in (host, *guests):
        await expect(person.page.locator(".ending")).to_contain_text("Total after 3 games")
        expected = await totals_recorded(hall, *(f"{table}-{game}" for game in "123"))
        assert await totals_shown(person.page) == expected
    assert await faults_on_phones(guests[0].page, "evening") == []
    for screen in SCREENS:
        await guests[0].page.set_viewport_size(screen["viewport"])
        last = await guests[0].page.locator(".ending .totals tr").last.bounding_box()
        buttons = await guests[0].page.locator(".ending .controls").bounding_box()
        assert last["y"] + last["height"] <= buttons["y"], screen
    await host.press(host.button("Play again"))
    await expect(host.page.locator(".seats li", has_text="Reserved")).to_have_count(5)


async def test_a_link_seats_guests_and_members_until_the_host_stops_it(people, takes_guests):
    host, member = await people.player("host", PHONE), await people.player("member", PHONE)
    await people.hosted(host, private=True)
    link = await link_of(host)
    guest = await as_guest(people, link, member.name.upper())
    await member.page.goto(link)
    for name in (f"{member.name.upper()} 2", member.name):
        await expect(
            host.page.locator(".seats").get_by_role("link", name=name, exact=True)
        ).to_be_visible()
    await expect(host.button("Boot")).to_have_count(2)
    await expect(guest.page.locator(".seats")).to_be_visible()
    await guest.page.goto("/")
    await expect(guest.page.get_by_role("link", name="Your seat").first).to_be_visible()
    await expect(guest.button("Play Tarot")).to_have_count(0)
    assert (await guest.page.request.get("/submissions")).status == 403

    await host.press(host.button("Link and QR code"))
    await host.press(host.button("Stop this link"))
    await expect(host.page.get_by_role("dialog")).to_have_count(0)
    await expect(host.page.locator("output")).to_have_text("The link is stopped.")
    late = await as_guest(people, link, "Late")
    await expect(late.page.get_by_role("alert")).to_contain_text("This link is out of date")
    await expect(late.page.get_by_label("Your name")).to_have_value("Late")


@pytest.mark.long
async def test_a_latecomer_is_told_her_place_and_a_guest_is_asked_before_signing_out(
    people, hall, takes_guests
):
    host, ann = await people.player("host", PHONE), await people.player("ann", PHONE)
    await people.hosted(host, ann, **ONE_HAND, games=2, players_continue=True)
    link = await link_of(host)
    await host.press(host.button("Start"))
    await play_out(host, ann)
    late = await as_guest(people, link, "Latecomer")
    await expect(late.page.locator(".ending")).to_contain_text("You have no seat")
    await ann.press(ann.button("Leave"))
    await expect(late.button("Take a seat")).to_be_in_viewport()
    await late.press(late.button("Take a seat"))
    await expect(late.page.locator(".ending")).to_contain_text("You have a seat in the next game")
    await picture(late.page, "latecomer")

    asked = []
    late.page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss())[1])
    await late.press(late.button("Sign out"))
    await late.press(late.button("Start"))
    await expect(late.page.locator(".ending")).to_have_count(0)
    assert ["A guest has no password" in question for question in asked] == [True]
    name = await late.page.locator(".masthead .player").inner_text()
    with pytest.raises(ParlourError, match=f"a guest has the name '{name}'"):
        await hall.ask(AddAccount(name=name.lower(), password="p" * 32), Done)


@pytest.mark.long
async def test_whoever_is_left_behind_by_play_again_is_led_to_the_next_table(people):
    host, ann = await people.player("host", PHONE), await people.player("ann", PHONE)
    first = await people.hosted(host, ann, **ONE_HAND, players_continue=True)
    await host.press(host.button("Start"))
    await play_out(host, ann)
    for person in (host, ann):
        person.page.on("dialog", lambda dialog: dialog.accept())
    await ann.press(ann.button("Play again"))
    await expect(ann.button("Fill with bots and start")).not_to_contain_class("primary")
    await ann.press(ann.button("Fill with bots and start"))
    await ann.turn()
    await host.press(host.button("Play again"))
    await host.page.wait_for_url(lambda url: first not in url)
    assert host.page.url == ann.page.url


async def test_a_hall_takes_no_guests_unless_its_operator_says_so(people):
    host = await people.player("host", PHONE)
    table = await people.hosted(host)
    link = await link_of(host)
    assert link.endswith(f"/tables/{table}")
    guest = await as_guest(people, f"{link}#guest={'0' * 32}", "Eve")
    await expect(guest.page.get_by_role("alert")).to_contain_text("This hall takes no guests")


@pytest.mark.long
async def test_a_host_sees_who_was_invited_and_who_declined_and_is_asked_first(people):
    host, ann, bob = [await people.player(name, PHONE) for name in ("host", "ann", "bob")]
    table = await people.hosted(host, private=True)
    await ann.page.goto(f"/tables/{table}")
    await expect(ann.page.locator("h1")).to_have_text("No such table")
    await bob.page.goto("/tournaments")
    await invite(host, "nobody")
    answer = host.page.locator("output")
    await expect(answer).to_have_text("There is no account 'nobody'.")
    await invite(host, bob.name.upper())
    await expect(host.page.locator(".invited")).to_have_text(f"Invited, no answer yet: {bob.name}")
    await expect(host.page.locator(".seats li").nth(1)).to_contain_text(f"{bob.name}Reserved")
    await expect(bob.page.locator(".banner")).to_contain_text(f"{host.name} invites you to")
    await expect(answer).to_have_text(f"Invited {bob.name}, and kept a seat.")  # redraws later
    await bob.press(bob.button("Decline"))
    await expect(host.page.locator(".invited")).to_have_text(f"Declined: {bob.name}")
    await expect(answer).to_have_count(0)

    await invite(host, ann.name)
    await expect(ann.page.locator(".seats li").nth(1)).to_contain_text("Sit here")
    asked = []
    host.page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss())[1])
    for label in ("Fill with bots and start", "Open the seat", "Close the table"):
        await host.press(host.button(label))
    await ann.press(ann.page.locator(".seats li").nth(1).get_by_role("button"))
    await expect(host.button("Boot")).to_be_visible()
    assert [question.split()[0] for question in asked] == ["Start", "Stop", "Close"]


@pytest.mark.long
async def test_a_name_is_matched_in_any_case(people):
    ann, other = await people.player("Ann"), await people.visitor()
    await other.page.goto(f"/sign-in?then=/players/{ann.name.lower()}")
    await other.page.get_by_label("Name").fill(ann.name.upper())
    await other.page.get_by_label("Password").fill("wrong")
    await other.button("Sign in").click()
    await expect(other.page.locator("form")).to_contain_text("The name or the password is wrong")
    await other.page.get_by_label("Password").fill(URL(ann.url).password)
    await other.button("Sign in").click()
    await expect(other.page.locator("h1")).to_have_text(ann.name)
    await expect(other.button("Sign out of every browser")).to_be_visible()
