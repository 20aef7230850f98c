import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.browser.people import PATIENCE, People
from tests.support.programs import CHROMIUM

expect.set_options(timeout=PATIENCE)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def _browser():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(
            executable_path=CHROMIUM.require(),
            args=["--disable-background-networking", "--no-proxy-server", "--disable-gpu"],
        )


@pytest_asyncio.fixture(loop_scope="module")
async def browser(_browser):
    yield _browser
    for context in _browser.contexts:
        await context.close()


@pytest_asyncio.fixture(loop_scope="module")
async def people(browser, hall):
    """A test also fails if a script does, or if the content security policy stops anything."""
    people = People(browser, hall)
    yield people
    assert [fault for person in people.everyone for fault in person.faults] == []
