import pytest
from playwright.async_api import expect

from parlour import game_names
from tests.browser.people import PHONE, Person
from tests.support.rogues import ROGUES

pytestmark = pytest.mark.asyncio(loop_scope="module")

SHORT = {"dominoes": "deals=1", "tarot": "deals=1", "holdem": "hands=5", "omaha": "hands=2"}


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
    await page.get_by_label("Point of view").select_option("Seat 0: rogue")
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
    await expect(page.get_by_role("heading", name="Deal 4")).to_be_visible()
    await author.button("Deal 2").click()
    await page.wait_for_url(
        f"**#at={int(await page.get_by_role('slider').input_value()) + 1}&view=0"
    )
    await page.reload()
    await expect(page.get_by_role("heading", name="Deal 2")).to_be_visible()
    await expect(page.get_by_label("Point of view")).to_have_value("Seat 0: rogue")
    assert author.faults == []


@pytest.mark.long
@pytest.mark.parametrize("game", game_names())
async def test_a_game_s_frames_are_drawn_within_a_phone_s_width(browser, shell, game):
    options = ("--option", SHORT[game]) if game in SHORT else ()
    shell.run("play", game, *options, "--seed", 1, "--record", "games.jsonl")
    person = await opened(browser, shell, device=PHONE)
    spills = await person.page.evaluate(
        """() => {
          const [stage, slider] = document.querySelectorAll(".stage, .track input");
          return [...Array(Math.min(260, Number(slider.max) + 1)).keys()].filter((at) => {
            slider.value = at;
            slider.dispatchEvent(new Event("input"));
            const isGarbled = /undefined|NaN|null/.test(stage.textContent);
            const [caption, timeline] = [".caption", ".timeline"].map((part) =>
              document.querySelector(part).getBoundingClientRect());
            const isCovered = caption.bottom > Math.min(timeline.top + 1, innerHeight);
            return isGarbled || isCovered || stage.scrollWidth > stage.clientWidth;
          });
        }"""
    )
    assert (spills, person.faults) == ([], [])
