from datetime import UTC, datetime

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from parlour.client import Client
from parlour.messages.tables import CloseTable, ListTables, TableFound, TablesListed
from tests.browser.people import PATIENCE, People, launch

expect.set_options(timeout=PATIENCE)


@pytest_asyncio.fixture(
    scope="module",
    loop_scope="module",
    params=["chromium", pytest.param("firefox", marks=pytest.mark.long)],
)
async def _browser(request):
    async with async_playwright() as playwright:
        yield await launch(playwright, request.param)


@pytest_asyncio.fixture(loop_scope="module")
async def browser(_browser):
    yield _browser
    for context in _browser.contexts:
        await context.close()


@pytest_asyncio.fixture(loop_scope="module")
async def tidy_hall(hall):
    """The hall is shared, so the tables that a test leaves open are closed after it."""
    began = datetime.now(UTC)
    yield hall
    async with Client(hall.url) as operator:
        for table in (await operator.request(ListTables(), TablesListed, timeout=90)).tables:
            if table.created >= began:
                await operator.request(CloseTable(table=table.id), TableFound, timeout=90)


@pytest_asyncio.fixture(loop_scope="module")
async def people(browser, tidy_hall):
    """A test also fails if a script does, or if the content security policy stops anything."""
    people = People(browser, tidy_hall)
    yield people
    assert [fault for person in people.everyone for fault in person.faults] == []
