"""People at browsers, who know the pages only by what they show."""

import asyncio
import json
import re
from socket import socket as tcp_socket

import aiohttp
import pytest
from msgspec.structs import replace
from playwright.async_api import expect
from yarl import URL

from parlour import Moved, find_game
from parlour.messages.tables import CreateTable, TimeControl
from parlour_ops.signin import operator_link
from parlour_ops.stack.local.programs import install_missing
from parlour_tarot.rules.cards import DECK
from tests.support.programs import CHROMIUM, FIREFOX

PATIENCE = 60_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
LANDSCAPE = PHONE | {"viewport": {"width": 720, "height": 390}}
SMALL_LANDSCAPE = PHONE | {"viewport": {"width": 568, "height": 320}}
only_chromium = pytest.mark.parametrize("_browser", ["chromium"], indirect=True)
"""For a test that needs a means of Playwright's that it lacks in Firefox."""
SMALLEST = {
    "dominoes": (3, {"deals": 1}),
    "guillotine": (3, {}),
    "tarot": (3, {"deals": 1}),
    "carcassonne": (4, {}),
    "holdem": (1, {"hands": 6}),
}
"""By game, the house bots and the options for a brief one."""
CORNER = {"x": 8, "y": 24}
"""Cards overlap, so they are clicked where their rank shows."""

# The page ignores a press that follows another too soon. So that tests neither wait nor depend
# on the machine's load, its clock jumps at each press; with `gap` set, it moves only by that.
PAUSES = """
  const now = performance.now.bind(performance);
  let ahead = 0, stopped = null;
  performance.now = () => (stopped ?? now()) + ahead;
  addEventListener("pointerdown", () => {
    ahead += stopped === null ? 600 : window.gap ?? 600;
    stopped = window.gap ? stopped ?? now() : null;
  }, true);
"""
# Playwright does not report Firefox's sockets, so the page repeats what it hears on its console.
OVERHEARING = """
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      this.addEventListener("message", ({ data }) => console.debug(data));
    }
  };
"""
# A game has hundreds of clicks, and a locator spends several of the browser's frames on each.
TURN = """async () => {
  let asked;
  while (!(asked = document.querySelector("[data-turn], .ending"))) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return asked.dataset.turn;
}"""
TARGET = """([corner, preferred]) => {
  const move = document.querySelector(preferred) ?? document.querySelector("[data-move]");
  const target = move ?? document.querySelector("[data-choice][aria-pressed=false]");
  target.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = target.getBoundingClientRect();
  const within = target.dataset.card ? corner : { x: width / 2, y: height / 2 };
  return [x + within.x, y + within.y, move !== null];
}"""

# Firefox repeats a scrollIntoView at its next paint, which would undo the page's own scrolling.
REVEAL = """(target) => {
  const { top, bottom } = target.getBoundingClientRect();
  scrollBy(0, Math.min(top, Math.max(0, bottom - innerHeight)));
  const { x, y, width, height } = target.getBoundingClientRect();
  if (!target.contains(document.elementFromPoint(x + width / 2, y + height / 2)))
    target.scrollIntoView({ block: "nearest" });
}"""


async def launch(playwright, name):
    if name == "chromium":
        return await playwright.chromium.launch(
            executable_path=CHROMIUM.require(),
            args=["--disable-background-networking", "--no-proxy-server", "--disable-gpu"],
        )
    install_missing([FIREFOX])
    return await playwright.firefox.launch(
        channel="moz-firefox",  # the usual build, and not Playwright's own
        executable_path=FIREFOX.require(),
        firefox_user_prefs={"network.proxy.type": 0, "ui.prefersReducedMotion": 1},
    )


def is_listening(port):
    with tcp_socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def answer_to(socket, request):
    await socket.send_json({"type": "ask", "number": 1, "request": request})
    while True:
        for message in await socket.receive_json():
            if message["type"] in ("answer", "problem"):
                return message.get("reply", message)


async def type_over(field, text):
    """In Firefox, Playwright's `fill` adds to a number instead of replacing it."""
    await field.press("Control+a")
    await field.press("Delete")
    await field.press_sequentially(text)


def moves_of(record, seat):
    events = find_game(record.game).read_events(record.events)
    return [event.move for event in events if isinstance(event, Moved) and event.seat == seat]


def taker_s_deal(own):
    """A deal of five-player Tarot in which seat 0 holds these cards."""
    rest = [card for card in DECK if card not in own]
    packets = [own, *(rest[3:][start::4] for start in range(4)), rest[:3]]
    return "/".join(map(" ".join, packets))


class Person:
    def __init__(self, page, name, is_touching):
        self.page = page
        self.name = name
        self.url = None
        self.heard = []
        """Every message that the gateway has sent."""
        self.faults = []
        self._is_touching = is_touching
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note)

    @classmethod
    async def at(cls, browser, name=None, device=DESKTOP, **options):
        context = await browser.new_context(reduced_motion="reduce", **device, **options)
        context.set_default_timeout(PATIENCE)
        await context.add_init_script(
            "if (/^(http|file)/.test(location)) localStorage.pace ??= '0'"
        )
        await context.add_init_script(f"{{{PAUSES}{OVERHEARING}}}")
        # In Firefox, Playwright's tap does nothing, so a phone is used with the mouse there.
        is_touching = "has_touch" in device and browser.browser_type.name == "chromium"
        return cls(await context.new_page(), name, is_touching)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def press(self, target):
        is_card = await target.get_attribute("data-card")
        position = CORNER if is_card else None
        if self._is_touching:
            await target.tap(position=position)
        elif self.page.context.browser.browser_type.name == "chromium":
            await target.click(position=position)
        else:
            # In Firefox, Playwright would scroll even a visible target to the screen's middle.
            await target.wait_for()
            await target.evaluate(REVEAL)
            await target.click(position=position, scroll="none")

    async def press_twice(self, target, between=None):
        """At one spot, 200 ms apart by the page's clock, whatever is there by then."""
        await target.scroll_into_view_if_needed()
        box, is_card = await target.bounding_box(), await target.get_attribute("data-card")
        within = CORNER if is_card else {"x": box["width"] / 2, "y": box["height"] / 2}
        press = self.page.touchscreen.tap if self._is_touching else self.page.mouse.click
        await self.page.evaluate("window.gap = 200")
        await press(box["x"] + within["x"], box["y"] + within["y"])
        if between:
            await between()
        await press(box["x"] + within["x"], box["y"] + within["y"])
        await self.page.evaluate("window.gap = null")

    async def follow(self, name):
        await self.press(self.page.get_by_role("link", name=name, exact=True).first)

    async def send(self, button):
        """Press a form's button, and return the answer on the page that follows."""
        await self.page.evaluate("document.getElementById('answer')?.remove()")
        await self.press(self.button(button))
        answer = self.page.locator("#answer")
        await expect(answer).to_be_in_viewport()
        return " ".join((await answer.inner_text()).split())

    async def send_twice(self, button):
        """As in a double click, the first request reaches the hall and its answer is lost."""
        first = """(button) => {
          const fields = new FormData(button.form, button);
          const isUpload = button.form.enctype.startsWith("multipart");
          const body = isUpload ? fields : new URLSearchParams(fields);
          return fetch(button.form.action, { method: "POST", body }).then(({ status }) => status);
        }"""
        assert await self.button(button).evaluate(first) == 200
        return await self.send(button)

    async def hand(self):
        cards = self.page.locator(".hand [data-card]")
        return await cards.evaluate_all("cards => cards.map(card => card.dataset.card)")

    async def turn(self):
        """Wait to be asked. Returns the turn's number, or None when the game is over."""
        return await self.page.evaluate(TURN)

    async def move(self, preferred="[data-move]"):
        """Click on the first legal move, after whatever choices it takes, in any game."""
        is_made = False
        while not is_made:
            x, y, is_made = await self.page.evaluate(TARGET, [CORNER, preferred])
            await (self.page.touchscreen.tap if self._is_touching else self.page.mouse.click)(x, y)

    async def play_on(self):
        """Play to the end, and return the scores that the page then shows."""
        while await self.turn():
            await self.move()
        return await self.final_scores()

    async def final_scores(self):
        await expect(self.page.locator(".standings")).to_be_visible()
        rows = await self.page.locator(".standings tr").evaluate_all(
            "rows => rows.map(row => [row.dataset.seat, row.lastChild.textContent])"
        )
        return [float(text.replace("−", "-").replace(",", "")) for _, text in sorted(rows)]

    async def say(self, text):
        field = self.page.get_by_label("Say something")
        await field.click()
        await self.page.keyboard.insert_text(text)
        await self.button("Send").click()
        await expect(field).to_be_empty()

    def _note(self, message):
        if message.type == "debug":
            self.heard += json.loads(message.text)
        elif re.search("Content.Security.Policy|Trusted", message.text):
            self.faults.append(message.text)


class People:
    def __init__(self, browser, hall):
        self.everyone = []
        self._browser = browser
        self._hall = hall

    async def visitor(self, device=DESKTOP):
        person = await Person.at(self._browser, None, device, base_url=self._hall.home.web_url())
        self.everyone.append(person)
        return person

    async def player(self, name="player", device=DESKTOP):
        person = await self.visitor(device)
        person.name, url = await self._hall.account(name)
        claim = {"name": person.name, "password": URL(url).password}
        person.url = url
        assert (await person.page.request.post("/session", data=claim)).ok
        return person

    async def operator(self, device=DESKTOP):
        person = await self.visitor(device)
        await person.page.goto(await asyncio.to_thread(operator_link, self._hall.home))
        await expect(person.button("Sign out")).to_be_visible()
        return person

    async def hosted(self, host, *guests, game="dominoes", **terms):
        """A table that a person has opened, with a seat reserved for each guest."""
        terms = {"strict": False, "auto_start": False, "time": {"move": 300}} | terms
        request = {"type": "create_table", "game": game, "seats": [host.name], **terms}
        request["reserved"] = [guest.name for guest in guests]
        origin = self._hall.home.web_url()[:-1]
        cookies = {it["name"]: it["value"] for it in await host.page.context.cookies()}
        async with (
            aiohttp.ClientSession(cookies=cookies) as http,
            http.ws_connect(f"{origin}/socket", origin=origin) as socket,
        ):
            table = (await answer_to(socket, request))["table"]["id"]
        await host.page.goto(f"/tables/{table}")
        for guest in guests:
            await guest.page.goto("/leaders")
            await guest.press(guest.button("Accept"))
            await guest.page.wait_for_url(f"/tables/{table}")
            await expect(host.page.locator(".seats li", has_text=guest.name)).to_contain_text(
                "Boot"
            )
        return table

    async def table(self, game, *seated, strict=False, seed="1", terms=None, **options):
        """Seat people and house bots, and bring each person to the table."""
        seats = [f"parlour.{it}" if isinstance(it, str) else it.name for it in seated]
        request = CreateTable(
            game=game,
            players=len(seats),
            seats=seats,
            options=options,
            strict=strict,
            seed=seed,
            time=TimeControl(move=300),
        )
        table = (await self._hall.ask(replace(request, **terms or {}))).table
        for person in seated:
            if not isinstance(person, str):
                await person.page.goto(f"/tables/{table.id}")
        return table.id
