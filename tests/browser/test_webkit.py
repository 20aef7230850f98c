"""The pages in WebKitGTK, which has Safari's engine. Playwright cannot drive it."""

import asyncio
import os
import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import NoSuchFrameException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service

from parlour.messages.tables import CreateTable, TimeControl
from parlour_ops.signin import operator_link
from parlour_ops.stack.local.programs import install_missing
from tests.browser.people import CORNER, PATIENCE, PAUSES, TARGET, TURN
from tests.browser.screens import FAULTS, SCREENS
from tests.browser.test_phones import STEP_THROUGH, TABLES
from tests.support.programs import WEBKIT, XVFB

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.long,
    pytest.mark.timeout(900),
    pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium"),
]

NARROW_TOOLBAR = "* { min-width: 0; padding: 0; margin: 0; border: 0; }"
"""A style for GTK, without which the window cannot be as narrow as a phone."""
REDUCED_MOTION = "[Settings]\ngtk-enable-animations = false"
LARGEST = "dominoes", "guillotine", "tarot-5-taker", "carcassonne", "holdem-9", "omaha-9"
NOTE_ERRORS = """window.errors = [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""

# WebKit applies the new size's media queries a moment late. A turned phone has 8 px to spare.
IS_RESTYLED = """() => {
  const floor = document.querySelector(".floor.fitted");
  return !floor || (innerHeight - floor.offsetHeight === 8) === innerWidth > innerHeight;
}"""


class Window:
    def __init__(self, driver, hall):
        self.driver, self._hall = driver, hall

    def open(self, address):
        self.driver.get(self._hall.home.web_url() + address.lstrip("/"))

    def call(self, function, *values):
        return self.driver.execute_script(f"return ({function})(...arguments)", *values)

    def until(self, condition):
        """A question that is asked just as the page is left gets an error, and is asked again."""
        waiting = WebDriverWait(self.driver, PATIENCE / 1000, 0.05, [NoSuchFrameException])
        return waiting.until(lambda _: condition())

    def find(self, selector, by=By.CSS_SELECTOR):
        return self.until(lambda: self.driver.find_element(by, selector))

    def press(self, label):
        self.find(f"//button[.='{label}'] | //a[.='{label}']", By.XPATH).click()

    def wait_for(self, text):
        self.until(lambda: self.call("(text) => document.body?.innerText.includes(text)", text))

    def turn_to(self, screen):
        wanted = [screen["viewport"]["width"], screen["viewport"]["height"]]
        toolbar = self.call("() => outerHeight - innerHeight")
        self.driver.set_window_size(wanted[0], wanted[1] + toolbar)
        self.until(lambda: self.call("() => [innerWidth, innerHeight]") == wanted)
        self.until(lambda: self.call(IS_RESTYLED))
        self.call("() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")

    def move(self):
        """Click on the first legal move, or in poker stay in the hand."""
        is_made = False
        while not is_made:
            x, y, is_made = self.call(TARGET, [CORNER, "[data-move=call], [data-move=check]"])
            actions = ActionChains(self.driver, duration=0)
            actions.w3c_actions.pointer_action.move_to_location(int(x), int(y)).click()
            actions.perform()

    async def sign_in(self):
        name, url = await self._hall.account("Anastasia")
        self.open("/sign-in")
        self.find("[name=password]").send_keys(url)
        self.press("Sign in")
        self.wait_for("Sign out")
        return name


@pytest.fixture(scope="module")
def display():
    install_missing([WEBKIT, XVFB])
    command = [XVFB.require(), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def window(display, tidy_hall, tmp_path):
    (tmp_path / "gtk-3.0").mkdir()
    (tmp_path / "gtk-3.0/gtk.css").write_text(NARROW_TOOLBAR)
    (tmp_path / "gtk-3.0/settings.ini").write_text(REDUCED_MOTION)
    environment = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(tmp_path)}
    with webdriver.WebKitGTK(service=Service(str(WEBKIT.require()), env=environment)) as driver:
        window = Window(driver, tidy_hall)
        window.open("/rules/tarot")
        window.call("() => { localStorage.pace = 0 }")
        window.turn_to(SCREENS[0])
        yield window


@pytest.mark.parametrize("name", LARGEST)
async def test_a_game_is_played_and_replayed_on_a_phone_that_keeps_turning(window, hall, name):
    (game, bots, options), ann = TABLES[name], await window.sign_in()
    await hall.ask(CreateTable(game="dominoes", invited=[ann]))
    seats, clock = [ann, *["parlour.random"] * bots], TimeControl(move=300)
    terms = CreateTable(
        game=game, players=len(seats), seats=seats, options=options, seed="1", time=clock
    )
    table = (await hall.ask(terms)).table.id
    window.open(f"/tables/{table}")
    window.wait_for("invites you")
    window.call(f"() => {{ {PAUSES} {NOTE_ERRORS} }}")
    turns, faults = 0, set()
    while window.call(TURN):
        window.turn_to(screen := SCREENS[turns % len(SCREENS)])
        faults |= {f"{screen['viewport']}: {fault}" for fault in window.call(FAULTS)}
        window.move()
        turns += 1
    record = await hall.record(table)
    assert (record.substituted[0], record.ejections, window.call("() => errors")) == (0, [], [])
    window.open(f"/games/{record.id}")
    window.find(".stage")
    for screen in SCREENS:
        window.turn_to(screen)
        faults |= {f"replay {screen['viewport']}: {fault}" for fault in window.call(STEP_THROUGH)}
    assert not faults, sorted(faults)


async def test_the_operator_s_form_is_answered_and_its_link_signs_a_member_in(window, hall):
    name, _ = await hall.account()
    window.driver.get(await asyncio.to_thread(operator_link, hall.home))
    window.wait_for("Sign out")
    window.press("Accounts")
    window.find("[name=name]").send_keys("a/b")
    window.press("Add, and make a sign-in link")
    window.wait_for("cannot be a name")
    assert window.find("[name=name]").get_property("value") == "a/b"
    Select(window.find("select")).select_by_value(name)
    window.press("Make a sign-in link")
    window.driver.get(window.find(".secret").text)
    window.wait_for("Take a seat")
    assert window.find(".masthead .player").text == name
    window.press("Hand-ins")
    window.find("link[href$='forms.css']")
    window.press("Sign out")
    window.wait_for("Sign in to play")
