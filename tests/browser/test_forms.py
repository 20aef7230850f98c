"""A course's forms: a refusal stays beside its form, and nothing is done twice or by accident."""

import asyncio
import re
import signal
from datetime import UTC, datetime, timedelta

import pytest
import pytest_asyncio
from playwright.async_api import expect

from parlour._remote.submitting import Which, await_trial, hand_ins_of, submit_files
from parlour.client import Client
from parlour.messages import arena
from parlour.messages.submissions import RUNNER, HandInsFound, LatePolicy, WithdrawVersion
from parlour.messages.tables import GetRecord, RecordFound
from tests.browser.people import SMALL_PHONE, type_over
from tests.browser.screens import picture
from tests.support.hall import Hall
from tests.support.uploading import BOT, set_terms

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.long, pytest.mark.timeout(600)]

DOMINOES = Which(game="dominoes")
DUE = datetime(2099, 1, 2, 3, 4, tzinfo=UTC)


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """A hall of its own, since an assignment's terms bind every account."""
    with Hall(tmp_path_factory.mktemp("forms")) as hall:
        yield hall


@pytest_asyncio.fixture(loop_scope="module", autouse=True)
async def _terms(hall):
    await set_terms(hall, deadline=DUE, timezone="UTC")


async def own_work(person):
    async with Client(person.url) as client:
        return await hand_ins_of(client, DOMINOES)


async def hand_in(person, files):
    async with Client(person.url) as client:
        await await_trial(client, DOMINOES, await submit_files(client, DOMINOES, files))


async def choose(person, source=BOT):
    chosen = {"name": "bot.py", "mimeType": "text/plain", "buffer": source}
    await person.page.get_by_label("Files, or a zip").set_input_files(chosen)


async def test_a_tournament_s_form_keeps_what_was_typed_and_starts_one_tournament(people, hall):
    await hand_in(await people.player(), {"bot.py": BOT})
    teacher = await people.operator(SMALL_PHONE)
    await teacher.follow("Hand-ins")
    name, deals = teacher.page.get_by_label("Name"), teacher.page.get_by_label("Deals")
    await name.fill('week "1" <b>')
    await type_over(teacher.page.get_by_label("Above random"), "61.5")
    for typed, words in {
        "0": "Deals must be at least 1.",
        "": "Give the number of deals.",
        "99999999": f"Deals must be at most {arena.MAX_DEALS:,}.",
    }.items():
        await type_over(deals, typed)
        assert await teacher.send("Start a tournament") == words
        await expect(teacher.page.locator("form", has=deals).get_by_role("alert")).to_be_visible()
        await expect(deals).to_have_value(typed)
    await expect(name).to_have_value('week "1" <b>')
    await expect(teacher.page.get_by_label("Above random")).to_have_value("61.5")
    await picture(teacher.page, "refused-form")
    await type_over(deals, "2")
    assert "The tournament is open" in await teacher.send_twice("Start a tournament")
    await teacher.page.reload()
    await expect(teacher.page.get_by_role("link", name='week "1" <b>')).to_have_count(1)


async def test_an_empty_date_takes_nothing_back(people):
    ann, teacher = await people.player(), await people.operator()
    await hand_in(ann, {"bot.py": BOT})
    await teacher.follow("Hand-ins")
    await teacher.page.locator("[name=deadline]").fill("")
    await teacher.page.get_by_label("Run the ladder").check()
    assert "or press Remove the deadline" in await teacher.send("Save the deadline")
    await expect(teacher.page.get_by_label("Run the ladder")).to_be_checked()

    await teacher.follow(ann.name)
    await expect(teacher.button("Take back the extension")).to_have_count(0)
    deadline = teacher.page.get_by_label("New deadline")
    await deadline.fill("2098-01-01T00:00")
    assert "after the class's deadline, 2099-01-02 03:04" in await teacher.send("Extend")
    await expect(deadline).to_have_value("2098-01-01T00:00")
    await deadline.fill("2099-01-03T03:04")
    assert await teacher.send("Extend") == "The extension runs until 2099-01-03 03:04 UTC."
    assert await teacher.send("Extend") == "Give the new deadline."
    assert await teacher.send("Set the time") == "Give the time."
    work = await own_work(ann)
    assert (work.deadline, work.versions[0].timing) == (DUE + timedelta(days=1), "timed")

    await teacher.send("Take back the extension")
    await teacher.send("Count it as on time")
    work = await own_work(ann)
    assert (work.deadline, work.versions[0].timing) == (DUE, "on-time")
    await teacher.follow("The whole class")
    await teacher.send("Remove the deadline")
    assert (await own_work(ann)).deadline is None


async def test_a_refused_mark_keeps_its_reason_even_while_the_runner_is_away(people, hall):
    ann, teacher = await people.player(), await people.operator()
    await teacher.page.goto(f"/submissions/dominoes?student={ann.name}")
    mark, reason = (
        teacher.page.get_by_label("Mark", exact=True),
        teacher.page.get_by_label("Reason"),
    )
    await reason.fill("an oral exam")
    assert await teacher.send("Set the mark") == "Give the mark."
    await mark.fill("1e9")
    assert await teacher.send("Set the mark") == "Mark must be at most 1,000,000."
    await expect(reason).to_have_value("an oral exam")
    await type_over(mark, "55")
    hall.signal("runner", signal.SIGSTOP)
    try:
        await teacher.send("Set the mark")
    finally:
        hall.signal("runner", signal.SIGCONT)
    await expect(teacher.page.locator("h1")).to_have_text("That was not done")
    await teacher.send("Send it again")
    await expect(teacher.page.get_by_role("heading", name="Marked: 55")).to_be_visible()
    await expect(teacher.page.get_by_text("set the mark to 55: an oral exam")).to_be_visible()


async def test_two_clicks_and_a_reload_make_one_version_and_a_later_click_another(people):
    ann = await people.player()
    await ann.page.goto("/")
    await ann.follow("Hand-ins")
    await ann.follow("dominoes")
    assert await ann.send("Hand in") == "Choose a file, a zip or a folder to hand in."
    await choose(ann)
    assert "as version 1," in await ann.send_twice("Hand in")
    await ann.page.reload()
    assert len((await own_work(ann)).versions) == 1
    await choose(ann)
    assert "as version 2," in await ann.send("Hand in")


async def test_a_page_that_the_deadline_has_overtaken_says_so_and_offers_what_is_left(people, hall):
    ann = await people.player()
    await ann.page.goto("/submissions/dominoes")
    await set_terms(hall, deadline=datetime.now(UTC), late=LatePolicy(penalty=5))
    await choose(ann)
    assert "now costs 5 marks" in await ann.send("Hand in")
    await choose(ann)
    await set_terms(hall, deadline=datetime.now(UTC))
    assert (await ann.send("Hand in late")).startswith("The deadline was")
    assert (await own_work(ann)).versions == []


async def test_a_verdict_arrives_without_wiping_the_files_that_were_chosen(people):
    ann = await people.player()
    async with Client(ann.url) as client:
        await submit_files(client, DOMINOES, {"bot.py": b"import time\ntime.sleep(8)\n" + BOT})
    await ann.page.goto("/submissions/dominoes")
    await expect(ann.page.locator("#versions")).to_contain_text("Waiting for its trial")
    await choose(ann)
    await expect(ann.page.locator("#versions")).not_to_contain_text("Waiting", timeout=300_000)
    await expect(ann.page.locator("#status")).not_to_contain_text("Waiting")
    await expect(ann.page.get_by_label("Files, or a zip")).to_have_value(re.compile("bot.py"))


async def test_a_withdrawn_version_says_so_and_cannot_be_activated(people, hall):
    ann = await people.player()
    for version in (1, 2):
        await hand_in(ann, {"bot.py": BOT + b"#" * version})
    async with Client(hall.url) as operator:
        order = WithdrawVersion(owner=ann.name, version=2, game="dominoes")
        await operator.request(order, HandInsFound, to=RUNNER)
    await ann.page.goto("/submissions/dominoes")
    versions = ann.page.locator("#versions tbody tr")
    await expect(versions).to_contain_text(["Withdrawn by staff", "Active"])
    await expect(ann.button("Activate")).to_have_count(0)

    teacher = await people.operator()
    await teacher.follow("Hand-ins")
    await expect(teacher.page.locator("tr", has_text=ann.name)).to_contain_text("Withdrawn")


async def until_rated(person, version):
    while all(point.version != version for point in (await own_work(person)).ratings):
        await asyncio.sleep(0.3)


async def test_recent_games_have_their_results_and_the_rating_is_the_active_version_s(people, hall):
    ann = await people.player(device=SMALL_PHONE)
    await set_terms(hall, ladder=True)
    for version in (1, 2):
        await hand_in(ann, {"bot.py": BOT + b"#" * version})
        await until_rated(ann, version)
    await set_terms(hall)
    await ann.page.goto("/submissions/dominoes")
    assert await ann.send("Activate") == "Version 1 is active."
    panel = ann.page.locator("section", has_text="Rating on the ladder")
    last = [point for point in (await own_work(ann)).ratings if point.version == 1][-1]
    await expect(panel).to_contain_text(f"Version 1 has {last.rating:.1f} after {last.games} game")

    row = ann.page.locator("section", has_text="Recent games").locator("tbody tr").first
    address = await row.get_by_role("link", name="Replay").get_attribute("href")
    record = (await hall.ask(GetRecord(game_id=address.split("/")[-1]), RecordFound)).record
    own = record.result().seats[record.players.index(ann.name)]
    await expect(row).to_contain_text(f"place {own.place} of 4, score {own.score:g}")
    await expect(row).to_contain_text({"win": "Won", "tie": "Tied", "loss": "Lost"}[own.outcome])
    for name in set(record.players) - {ann.name}:
        await expect(row).to_contain_text(name.removeprefix("parlour."))
    await row.scroll_into_view_if_needed()
    await picture(ann.page, "recent-games")
    assert await ann.page.evaluate("document.documentElement.scrollWidth") <= 320
