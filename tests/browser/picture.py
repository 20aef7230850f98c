"""Makes the README's picture, docs/web.webp, by playing on a hall of its own: `make picture`."""

import asyncio
import os
from base64 import b64decode, b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright

from tests.browser.people import DESKTOP, PHONE, People, launch
from tests.support.hall import Hall

PICTURE = Path(__file__).parents[2] / "docs/web.webp"
TILES = 24
LAYOUT = """<body style="display: flex; gap: 24px; margin: 0; padding: 20px; background: #0a0f0d">
<style>img {{ height: 720px; border: 1px solid #33443e; border-radius: 14px }}</style>
<img src="data:image/png;base64,{}"><img src="data:image/png;base64,{}">"""


async def carcassonne(people):
    player = await people.player("Ada", DESKTOP)
    await people.table("carcassonne", player, "heuristic", "search")
    page = player.page
    while await player.turn() and (
        await page.locator(".tiles > g").count() < TILES
        or not await page.locator(".square").count()
    ):
        await player.move()
    await player.press(player.button("Hint"))
    await player.button("Confirm").wait_for()
    return await page.screenshot()


async def tarot(people):
    player = await people.player("Camille", PHONE)
    await people.table("tarot", player, *["heuristic"] * 3, taker=1)
    while await player.turn() and await player.page.locator(".laid").count() < 3:
        await player.move()
    return await player.page.screenshot()


async def draw(hall):
    async with async_playwright() as playwright:
        browser = await launch(playwright, "chromium")
        people = People(browser, hall)
        shots = [await carcassonne(people), await tarot(people)]
        page = await browser.new_page(viewport={"width": 1610, "height": 762})
        await page.set_content(LAYOUT.format(*(b64encode(shot).decode() for shot in shots)))
        tools = await page.context.new_cdp_session(page)
        taken = await tools.send("Page.captureScreenshot", {"format": "webp", "quality": 85})
    return b64decode(taken["data"])


if __name__ == "__main__":
    os.environ["PARLOUR_WEB_UNCOMMITTED"] = "1"
    with TemporaryDirectory() as folder, Hall(Path(folder)) as hall:
        PICTURE.write_bytes(asyncio.run(draw(hall)))
