"""Each game once more, in Firefox. Playwright cannot drive its usual build, so WebDriver does."""

import subprocess

import aiohttp
import pytest
import pytest_asyncio
from aiohttp.test_utils import unused_port

from parlour.messages.tables import CreateTable, TimeControl
from parlour_ops.stack.local.programs import install_missing
from tests.browser.people import CORNER, PAUSES, SMALLEST, TARGET, TURN, is_listening
from tests.support.programs import FIREFOX, GECKODRIVER
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(900), pytest.mark.asyncio(loop_scope="module")]

ENTER = "\ue007"


class Firefox:
    def __init__(self, http):
        self._http = http
        self._session = "/session"

    async def start(self):
        options = {
            "binary": str(FIREFOX.require()),
            "args": ["--headless", "--width=500", "--height=800"],
            "prefs": {"network.proxy.type": 0, "ui.prefersReducedMotion": 1},
        }
        wanted = {"moz:firefoxOptions": options, "timeouts": {"implicit": 90_000, "script": 90_000}}
        started = await self.send("", capabilities={"alwaysMatch": wanted})
        self._session += f"/{started['sessionId']}"

    async def quit(self):
        await self._http.delete(self._session)

    async def send(self, command, **body):
        response = await self._http.post(self._session + command, json=body)
        assert response.ok, await response.text()
        return (await response.json())["value"]

    async def run(self, script, *arguments):
        return await self.send("/execute/sync", script=script, args=arguments)

    async def find(self, selector):
        [element] = (await self.send("/element", using="css selector", value=selector)).values()
        return f"/element/{element}"

    async def click(self, x, y):
        steps = [
            {"type": "pointerMove", "x": int(x), "y": int(y)},
            *({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")),
        ]
        await self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def firefox():
    install_missing([FIREFOX, GECKODRIVER])
    port = unused_port()
    with subprocess.Popen([GECKODRIVER.require(), "--port", str(port)]) as driver:
        try:
            wait_for(lambda: is_listening(port), 60)
            connector = aiohttp.TCPConnector(force_close=True)
            async with aiohttp.ClientSession(
                f"http://127.0.0.1:{port}", connector=connector
            ) as http:
                await (browser := Firefox(http)).start()
                yield browser
                await browser.quit()
        finally:
            driver.terminate()


@pytest.mark.parametrize("game", SMALLEST)
async def test_a_game_is_played_to_its_end_in_firefox_and_replayed(firefox, hall, game):
    (name, url), (bots, options) = await hall.account(), SMALLEST[game]
    request = CreateTable(
        game=game,
        players=1 + bots,
        seats=[name, *["parlour.heuristic"] * bots],
        options=options,
        strict=False,
        seed="1",
        time=TimeControl(move=300),
    )
    table, address = (await hall.ask(request)).table.id, hall.home.web_url()
    await firefox.send("/url", url=f"{address}sign-in?then=/tables/{table}")
    await firefox.run("localStorage.pace = '0'")
    await firefox.send(f"{await firefox.find('[name=password]')}/value", text=url + ENTER)
    await firefox.find("[data-turn]")
    await firefox.run(
        f"{PAUSES}; window.faults = []; addEventListener('error', (it) => faults.push(it.message))"
    )
    while await firefox.run(f"return ({TURN})()"):
        x, y, _ = await firefox.run(f"return ({TARGET})(arguments[0])", CORNER)
        await firefox.click(x, y)

    rows = await firefox.run(
        """return [...document.querySelectorAll(".standings tr")]
          .map((row) => [row.dataset.seat, row.lastChild.textContent])"""
    )
    scores = [float(text.replace("−", "-").replace(",", "")) for _, text in sorted(rows)]
    record = await hall.record(table)
    assert (scores, record.substituted[0]) == (record.scores, 0)
    assert await firefox.run("return faults") == []

    await firefox.send("/url", url=f"{address}games/{record.id}#at=9")
    await firefox.find(".count")
    assert (await firefox.run("return document.querySelector('.count').textContent"))[:3] == "9 /"
