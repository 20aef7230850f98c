import pytest
from playwright.async_api import expect

from tests.browser.people import Person
from tests.support.rogues import ROGUES

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def opened(browser, shell, *arguments, **device):
    """The page of the recorded game, in a browser that has no network."""
    shell.run("replay", "games.jsonl", "--html", "game.html", *arguments)
    person = await Person.at(browser, offline=True, **device)
    await person.page.goto((shell.folder / "game.html").as_uri())
    await expect(person.page.locator(".stage")).to_be_visible()
    return person


async def test_a_replay_steps_scrubs_changes_its_view_and_says_why_a_bot_was_ejected(
    browser, shell
):
    rogue = shell.write("rogue.py", ROGUES["illegal"][0])
    shell.run("play", "dominoes", "--bot", rogue, "--seed", 1, "--record", "games.jsonl")
    author = await opened(browser, shell)
    page, hidden = author.page, author.page.get_by_role("img", name="a hidden card")
    await expect(page.locator(".seat .face")).to_have_count(32)
    await expect(hidden).to_have_count(0)
    await page.get_by_label("Point of view").select_option("Seat 1: rogue")
    await expect(page.locator(".hand .face")).to_have_count(8)
    await expect(hidden.first).to_be_visible()

    await author.button("rogue is ejected: spinner-required").click()
    await expect(page.locator(".caption")).to_contain_text("may not pass. The move was pass.")
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".hand .face")).to_have_count(7)
    await page.get_by_role("slider").fill("0")
    await expect(page.locator(".hand .face")).to_have_count(8)
    await author.button("Play").click()
    await expect(page.get_by_role("slider")).not_to_have_value("0")
    await author.button("To the end").click()
    table = page.get_by_role("region", name="The table")
    await expect(table.get_by_role("heading", name="Deal 4")).to_be_visible()
    await author.button("Deal 2").click()
    await page.wait_for_url(
        f"**#at={int(await page.get_by_role('slider').input_value()) + 1}&view=0"
    )
    await page.reload()
    await expect(table.get_by_role("heading", name="Deal 2")).to_be_visible()
    await expect(page.get_by_label("Point of view")).to_have_value("Seat 1: rogue")
    assert author.faults == []
