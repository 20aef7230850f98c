"""People at browsers, who know the pages only by what they show."""

import json

from playwright.async_api import expect
from yarl import URL

from parlour.messages.tables import CreateTable, TimeControl

PATIENCE = 60_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
CORNER = {"x": 8, "y": 24}
"""Cards overlap, so they are clicked where their rank shows."""

# A game has hundreds of clicks, and a locator spends several of the browser's frames on each.
_TURN = """async () => {
  let asked;
  while (!(asked = document.querySelector("[data-turn], .ending"))) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return asked.dataset.turn;
}"""
_TARGET = """(corner) => {
  const move = document.querySelector("[data-move]");
  const target = move ?? document.querySelector("[data-choice][aria-pressed=false]");
  target.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = target.getBoundingClientRect();
  const within = target.dataset.card ? corner : { x: width / 2, y: height / 2 };
  return [x + within.x, y + within.y, move !== null];
}"""


class Person:
    def __init__(self, page, name, is_touching):
        self.page = page
        self.name = name
        self.heard = []
        """Every message that the gateway has sent."""
        self.faults = []
        self._is_touching = is_touching
        page.on("websocket", lambda socket: socket.on("framereceived", self._hear))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note)

    @classmethod
    async def at(cls, browser, name=None, device=DESKTOP, **options):
        context = await browser.new_context(reduced_motion="reduce", **device, **options)
        context.set_default_timeout(PATIENCE)
        await context.add_init_script("localStorage.pace ??= '0'")
        return cls(await context.new_page(), name, device is PHONE)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def press(self, target):
        is_card = await target.get_attribute("data-card")
        await (target.tap if self._is_touching else target.click)(
            position=CORNER if is_card else None
        )

    async def hand(self):
        cards = self.page.locator(".hand [data-card]")
        return await cards.evaluate_all("cards => cards.map(card => card.dataset.card)")

    async def turn(self):
        """Wait to be asked. Returns the turn's number, or None when the game is over."""
        return await self.page.evaluate(_TURN)

    async def move(self):
        """Click on the first legal move, after whatever choices it takes, in any game."""
        is_made = False
        while not is_made:
            x, y, is_made = await self.page.evaluate(_TARGET, CORNER)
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

    def _hear(self, payload):
        self.heard += json.loads(payload)

    def _note(self, message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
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
        assert (await person.page.request.post("/session", data=claim)).ok
        return person

    async def table(self, game, *seated, strict=False, seed="1", **options):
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
        table = (await self._hall.ask(request)).table
        for person in seated:
            if not isinstance(person, str):
                await person.page.goto(f"/tables/{table.id}")
        return table.id
