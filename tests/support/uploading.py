"""Handing in through the hall's pages, as a browser does."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp

from parlour.client import Client
from parlour.messages.submissions import RUNNER, Assignment, AssignmentFound, SetAssignment
from parlour.messages.tables import TimeControl

BOT = b"def play(turn):\n    return turn.default\n"


async def set_terms(hall, **changes):
    """Short games of Dominoes, with a clock that a loaded machine can keep."""
    terms = Assignment(game="dominoes", options={"deals": 1}, time=TimeControl(move=60), **changes)
    async with Client(hall.url) as operator:
        await operator.request(SetAssignment(assignment=terms), AssignmentFound, to=RUNNER)


@asynccontextmanager
async def signed_in(hall, url):
    cookies = aiohttp.CookieJar(unsafe=True)  # the hall's host is an address, not a name
    async with aiohttp.ClientSession(hall.home.web_url(), cookie_jar=cookies) as browser:
        await browser.post("/session", json={"password": url}, raise_for_status=True)
        yield browser


async def upload(browser, source=BOT, finish=None):
    """Returns the status and the page. The file's end is held back until `finish` is set."""

    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="files"; filename="bot.py"\r\n\r\n'
        yield source[:5]
        await (finish.wait() if finish else asyncio.sleep(0))
        yield source[5:] + b"\r\n--x--\r\n"

    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    async with browser.post("/submissions/dominoes", data=body(), headers=headers) as response:
        return response.status, await response.text()


async def upload_path(browser, path):
    """Choose a file or a folder in the form. Returns the status and the page."""
    form = aiohttp.FormData(quote_fields=False)
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            name = file.relative_to(path.parent).as_posix()
            form.add_field("folder" if path.is_dir() else "files", file.read_bytes(), filename=name)
    async with browser.post("/submissions/dominoes", data=form) as response:
        return response.status, await response.text()
