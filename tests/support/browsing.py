"""One person's visit to a hall, from any host."""

from playwright.async_api import async_playwright
from yarl import URL

from tests.browser.people import Person
from tests.support.programs import CHROMIUM


async def sign_in_and_move(pages, url, chromium=None):
    """Take a seat at Dominoes, and make a move. The certificate may be the hall's own."""
    claim = {"name": URL(url).user, "password": URL(url).password}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium or CHROMIUM.require(),
            args=["--disable-background-networking", "--no-proxy-server", "--disable-gpu"],
        )
        person = await Person.at(browser, ignore_https_errors=True)
        await person.page.goto(pages)
        sign_in = """claim => fetch("/session", {method: "POST", body: JSON.stringify(claim),
            headers: {"Content-Type": "application/json"}}).then(response => response.ok)"""
        assert await person.page.evaluate(sign_in, claim)
        await person.page.reload()
        await person.button("Play Dominoes").click()
        await person.page.wait_for_url("**/tables/*")
        first = await person.turn()
        await person.move()
        assert await person.turn() != first
        assert person.faults == []
