"""Every page, timed until all that it shows has arrived. The browser's drawing is left out."""

from contextlib import asynccontextmanager

import aiohttp

from tests.support.uploading import signed_in

STUDENTS_PAGES = (
    *("/home", "/submissions", "/submissions/hw", "/submissions/hw/1.zip", "/marks/{tournament}"),
    *("/password", "/games/{last}", "/games/{last}?review=0"),
)
STAFF_PAGES = (
    *("/operator", "/operator/hw", "/submissions/hw?student={student}", "/accounts"),
    *("/operator/marks/{tournament}", "/operator/marks/{tournament}.csv"),
)
LIVE_PAGES = {
    "/": [{"type": "list_tables"}],
    "/leaders/dominoes": [{"type": "get_leaderboard", "game": "dominoes"}],
    "/players/{student}": [{"type": "list_records", "player": "{student}"}],
    "/tournaments": [{"type": "list_tournaments"}],
    "/tournaments/{tournament}": [
        {"type": "get_standings", "tournament": "{tournament}"},
        {"type": "list_tournament_games", "tournament": "{tournament}"},
    ],
}
"""What each of these asks over its socket, once it has loaded."""


async def open_pages(run, hall):
    async with signed_in(hall, run.values["url"]) as browser:
        for path in STUDENTS_PAGES:
            with run.timing(f"page {path}"):
                await fetch(browser, path, run.values)
    async with signed_in_as_operator(hall) as browser:
        for path in (*STAFF_PAGES, *LIVE_PAGES):
            with run.timing(f"page {path}"):
                await fetch(browser, path, run.values)
                if path in LIVE_PAGES:
                    await ask(browser, hall, LIVE_PAGES[path], run.values)


async def fetch(browser, path, values):
    async with browser.get(path.format_map(values)) as response:
        assert response.ok, await response.text()
        await response.read()


async def ask(browser, hall, requests, values):
    origin = hall.home.web_url().rstrip("/")
    async with browser.ws_connect("/socket", origin=origin, max_msg_size=0) as socket:
        for number, request in enumerate(requests):
            filled = {
                key: value.format_map(values) if isinstance(value, str) else value
                for key, value in request.items()
            }
            await socket.send_json({"type": "ask", "number": number, "request": filled})
        replies = []
        while len(replies) < len(requests):
            replies += (each["reply"] for each in await socket.receive_json() if "reply" in each)
        assert all(reply["type"] != "error" for reply in replies), replies


@asynccontextmanager
async def signed_in_as_operator(hall):
    ticket = hall.shell.run("web", "--operator").stdout.strip().partition("#ticket=")[2]
    cookies = aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(hall.home.web_url(), cookie_jar=cookies) as browser:
        await browser.post("/session", json={"ticket": ticket}, raise_for_status=True)
        yield browser
