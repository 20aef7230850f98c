"""A page says what happened, to the person whom it happened to."""

import re

import pytest
from playwright.async_api import expect

from parlour.client import Client
from parlour.messages.arena import ARENA, Entrant, OpenTournament, Terms, TournamentFound
from parlour.messages.tables import TimeControl
from tests.browser.people import PHONE, taker_s_deal, type_over

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.long]


async def test_a_missed_turn_is_told_at_the_table_to_others_and_in_the_replay(people, hall):
    ann, bob = await people.player("ann", PHONE), await people.visitor(PHONE)
    # The first move has the allowance for starting up, so the pages are there in time.
    clock = TimeControl(move=0.3, bank=0, startup=300)
    table = await people.table("carcassonne", ann, "random", terms={"time": clock})
    await bob.page.goto(f"/tables/{table}")
    await bob.page.locator(".board").wait_for()
    await ann.turn()
    await ann.move()
    await expect(ann.page.locator(".ending")).to_contain_text("You forfeit")
    for person in (ann, bob):
        frames = [frame for it in person.heard for frame in it.get("frames", ())]
        assert [it["misses_left"] for it in frames if "misses_left" in it] == [2, 1, 1]
    record = await hall.record(table)
    assert record.substituted[0] == 3
    await expect(bob.page.locator(".ending")).to_contain_text(f"{ann.name}forfeit (out of time)")
    await expect(ann.page.locator(".ending")).to_contain_text("You ran out of time.")
    await ann.page.goto(f"/games/{record.id}#at=30")
    await expect(ann.page.locator(".log .fault", has_text=f"moved for {ann.name}")).to_have_text(
        [re.compile(it) for it in ("follower.*2 more", "a tile.*1 more", "follower.*1 more")]
    )
    await expect(ann.page.get_by_text(f"3 moves made for {ann.name}")).to_be_visible()
    await ann.page.goto(f"/players/{ann.name}")
    await expect(ann.page.locator(".outcome")).to_have_text("Forfeited, not counted")


async def test_a_player_is_warned_and_then_told_what_was_played_for_them(people):
    ann, bob = await people.player("ann", PHONE), await people.player("bob")
    await people.hosted(ann, bob, time={"move": 2, "bank": 0, "startup": 0})
    await ann.page.evaluate(
        """() => {
          window.shown = new Set();
          const note = () => document.querySelectorAll(".warning, .notice")
            .forEach((it) => shown.add(it.textContent));
          new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
        }"""
    )
    await ann.press(ann.button("Fill with bots and start"))
    await ann.page.wait_for_function("() => [...shown].join().includes('Your time')")
    assert re.search(
        rf"0:0\d left.*Your time ran out.*{ann.name} plays .*Missing 2 more turns",
        await ann.page.evaluate("[...shown].join()"),
    )


async def test_a_refusal_does_not_outlast_its_turn(people):
    ann = await people.player(device=PHONE)
    table = await people.table("dominoes", "heuristic", ann, "random", "random", deals=1)
    other = await ann.page.context.new_page()
    await other.goto(f"/tables/{table}")
    await ann.turn()
    await ann.press(ann.page.locator(".hand .barred").first)
    await expect(ann.page.locator(".caption.fault")).to_be_visible()
    await other.locator("[data-move]").first.press("Enter")
    await expect(ann.page.locator(".caption.fault")).to_have_count(0)


@pytest.mark.parametrize("private", [False, True])
async def test_whoever_is_booted_is_told_and_stays_out_until_readmitted(people, private):
    ann, bob = await people.player("ann"), await people.player("bob", PHONE)
    await people.hosted(ann, bob, private=private)
    await ann.button("Fill with bots and start").click()
    await ann.turn()
    await ann.move()
    await bob.turn()
    ann.page.once("dialog", lambda dialog: dialog.dismiss())
    await ann.button("Boot").click()
    ann.page.once("dialog", lambda dialog: dialog.accept())
    await ann.button("Boot").click()
    await expect(bob.page.get_by_role("heading", name="You were booted")).to_be_visible()
    await expect(bob.page.locator(".hand, [role=timer], [data-turn]")).to_have_count(0)
    assert "Your turn" not in await bob.page.title()
    await expect(ann.page.locator(".plate[data-seat='1']")).to_contain_text("Booted")
    await expect(ann.page.locator(".log .fault, .log li", has_text="substitute")).not_to_have_count(
        0
    )

    await ann.button("Readmit").click()
    await bob.press(bob.button("Sit down again"))
    await expect(bob.page.locator(".hand")).to_be_visible()


async def test_a_spectator_who_is_booted_is_told(people):
    ann, bob = await people.player("ann"), await people.player("bob", PHONE)
    await bob.page.goto(f"/tables/{await people.hosted(ann)}")
    ann.page.on("dialog", lambda dialog: dialog.accept())
    await ann.button(f"Boot {bob.name}").click()
    for _ in range(2):
        await expect(bob.page.get_by_role("heading", name="You were booted")).to_be_visible()
        await bob.page.reload()


async def test_the_score_sheet_opens_a_past_showdown_after_a_reload(people):
    ann, bob = await people.player("ann", PHONE), await people.player("bob")
    await people.table("holdem", ann, bob, hands=2)
    while await ann.page.get_by_text("2 of 2").count() == 0:
        for person in (ann, bob):
            if await (call := person.page.locator("[data-move=call], [data-move=check]")).count():
                await person.press(call)
    await ann.page.reload()
    await ann.press(ann.button("Scores"))
    await ann.press(ann.button("Hand 1"))
    past = ann.page.get_by_role("dialog")
    await expect(past.locator(".holding")).to_have_count(2)
    await expect(past.locator(".community .face")).to_have_count(5)
    await expect(past).not_to_contain_text(re.compile("Deuce|Trey"))
    await expect(past.locator(".log")).to_contain_text(f"for {bob.name}")


async def test_a_taker_whose_king_is_in_the_dog_is_said_to_be_alone(people):
    own = [*(f"{rank}T" for rank in range(13, 22)), "1H", "2H", "3H", "KC", "KD", "KS"]
    deal = taker_s_deal(own).replace("KH", "?").replace("4H", "KH").replace("?", "4H")
    ann = await people.player(device=PHONE)
    await people.table("tarot", ann, *["heuristic"] * 4, deals=1, deal=deal, taker=0, call="KH")
    await ann.press(ann.button("No slam"))
    await expect(ann.page.locator(".plate[data-seat='0']")).to_contain_text("Alone")
    await expect(ann.page.get_by_role("list", name="Moves")).to_contain_text(
        f"so {ann.name} plays alone"
    )


async def test_a_scored_region_is_lit_and_reckoned_and_the_end_has_totals_by_feature(people, hall):
    visitor = await people.visitor(PHONE)
    record = await hall.record(await people.table("carcassonne", "heuristic", "heuristic"))
    await visitor.page.goto(f"/games/{record.id}")
    await expect(visitor.page.locator(".by-feature tbody tr")).to_have_count(2)
    seen = await visitor.page.evaluate(
        """() => [...document.querySelectorAll(".score-sheet button")].slice(0, -1).map((line) => {
          line.click();
          const lit = document.querySelectorAll(".tiles > :not(.dimmed)").length;
          return [document.querySelector(".caption").textContent, lit];
        })"""
    )
    assert any(re.search(r"field scores.*completed cit\w+ × 3", said) for said, _ in seen)
    counted = [
        (re.search(r"(\d+) tiles? ×", said), lit) for said, lit in seen if "field" not in said
    ]
    assert len(counted) > 10
    assert [int(tiles[1]) for tiles, _ in counted] == [lit for _, lit in counted]


async def test_the_last_deal_s_bill_has_its_time_and_stays_under_the_result(people):
    ann = await people.player(device=PHONE)
    await people.table("tarot", ann, *["heuristic"] * 4, deals=1, taker=1)
    while await ann.turn() and len(await ann.hand()) > 1:
        await ann.move()
    await ann.page.evaluate("localStorage.pace = 150")
    await ann.move()
    await ann.page.wait_for_function(
        "() => document.querySelector('.centre .bill') && !document.querySelector('.curtain')"
    )
    bill = await ann.page.locator(".centre .bill").text_content()
    await expect(ann.page.locator(".ending .bill")).to_have_text(bill)


async def test_tiles_followers_and_seats_are_named_as_people_would(people):
    ann = await people.player(device=PHONE)
    await people.table("carcassonne", ann, "search")
    await ann.turn()
    await expect(ann.page.locator(".seats li")).to_contain_text([f"1{ann.name}", "2Hard bot"])
    await expect(ann.page.locator(".badge")).to_have_text(["1", "2"])
    await ann.page.locator(".tiles > g").first.click(force=True)
    await expect(ann.page.locator(".caption")).to_contain_text("The tile does not fit there.")
    await ann.move()
    await ann.button("No follower").wait_for()
    await ann.page.evaluate("localStorage.confirms = true")
    await ann.press(ann.page.locator("[data-move^=follower]").first)
    await expect(ann.page.locator(".caption")).to_contain_text(
        re.compile(r"^Put a follower on the \w+\?")
    )
    assert not re.search(r"\b[Tt]ile [A-X]\b", await ann.page.locator("main").aria_snapshot())


async def test_a_side_pot_is_not_told_as_one_of_many(people, hall):
    stacks, visitor = [10, 20, 30, 40, 50, 60], await people.visitor()
    record = await hall.record(await people.table("holdem", *["random"] * 6, hands=3, stack=stacks))
    await visitor.page.goto(f"/games/{record.id}#at={len(record.events)}")
    await expect(visitor.page.locator(".log")).to_contain_text("the first side pot")


async def test_a_table_offers_and_lists_only_the_options_for_its_size(people):
    ann = await people.player()
    await ann.page.goto("/")
    await ann.button("New table of Tarot").click()
    await type_over(ann.page.get_by_label("Deals"), "2")
    for players, calls in ((5, 1), (3, 0)):
        await ann.page.get_by_label("Players").select_option(str(players))
        await expect(ann.page.get_by_label("With call")).to_have_count(calls)
        takers = ann.page.locator("[name='option:taker'] option")
        await expect(takers).to_have_text(["None", *(f"Seat {at + 1}" for at in range(players))])
    await ann.button("Open the table").click()
    await expect(ann.page.locator(".waiting")).to_contain_text("Deals 2")
    await expect(ann.page.locator(".waiting")).not_to_contain_text(re.compile("With call|Split"))


async def test_standings_that_leave_deals_out_say_how_many_count_on_a_phone_too(people, hall):
    name, _ = await hall.account()
    bots = (Entrant(f"bot {number}", "parlour.random") for number in range(4))
    terms = Terms(
        name="Cup",
        game="carcassonne",
        players=2,
        method="rotation",
        entrants=[Entrant("Asleep", name), *bots],
        deals=5,
        wait=0,
    )
    async with Client(hall.url) as operator:
        found = await operator.request(OpenTournament(terms=terms), TournamentFound, to=ARENA)
    visitor = await people.visitor(PHONE)
    await visitor.page.goto(f"/tournaments/{found.tournament.id}")
    await expect(visitor.page.locator(".lead")).to_contain_text("Done")
    await expect(visitor.page.get_by_text("over the number of deals under Deals")).to_be_visible()
    await expect(visitor.page.get_by_role("columnheader", name="Deals")).to_be_visible()
    await expect(visitor.page.get_by_role("columnheader", name="Games")).to_have_count(0)
