"""A student's pages and the operator's, in a browser."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.bots import SOURCES
from tests.support.programs import CHROMIUM
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]


def test_a_week_is_done_on_the_pages(hall):
    shell, address = hall.shell, hall.home.web_url().rstrip("/")
    shell.write("class.csv", "Name,Student ID,Section\nZoë West,9001,A\n")
    shell.write(
        "cup.toml",
        'game = "dominoes"\noptions.deals = 1\ntime.move = 60\n'
        'timezone = "Europe/Paris"\nlate.per_day = 5',
    )
    shell.run("submissions", "terms", "cup.toml")
    account = (
        shell.run("account", "add", "--from", "class.csv", "--pseudonyms")
        .stdout.splitlines()[1]
        .split(",")[0]
    )
    (shell.folder / "mine").mkdir()
    shell.write("mine/bot.py", f"print('<b>hello</b>')\n{SOURCES['bot.py']}")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM.require())
        teacher, student = (
            browser.new_page(),
            browser.new_page(viewport={"width": 380, "height": 800}),
        )
        teacher.goto(shell.run("web", "--operator").stdout.strip())
        expect(teacher.get_by_text("0 of 1 have an active version")).to_be_visible()
        teacher.get_by_role("link", name="Accounts").click()
        teacher.locator("select").select_option(label=f"{account} (Zoë West)")
        teacher.get_by_role("button", name="Give a new password").click()
        password = teacher.locator(".secret").inner_text()
        teacher.get_by_label("Visitors may look").uncheck()
        teacher.get_by_label("Players see standings").uncheck()
        teacher.get_by_role("button", name="Save privacy").click()
        expect(teacher.get_by_role("status")).to_have_text("Saved.")

        teacher.get_by_role("link", name="Hand-ins").click()
        teacher.locator("[name=deadline]").fill("2099-01-02T03:04")
        teacher.get_by_label("Run the ladder").check()
        teacher.get_by_role("button", name="Save the deadline").click()
        expect(teacher.get_by_role("status")).to_have_text("Saved.")

        student.goto(address)
        expect(student.get_by_text("closed to visitors").first).to_be_visible()
        student.screenshot(path=shell.folder / "closed.png")
        student.goto(f"{address}/sign-in")
        student.locator("[name=name]").fill(account)
        student.locator("[name=password]").fill(password)
        student.keyboard.press("Enter")
        expect(student.get_by_role("cell", name="2099-01-02 03:04 CET", exact=True)).to_be_visible()
        student.get_by_role("link", name="cup").click()
        expect(student.get_by_text("The deadline is 2099-01-02 03:04")).to_be_visible()
        student.get_by_label("Or a folder").set_input_files(shell.folder / "mine")
        student.get_by_role("button", name="Hand in").click(timeout=90_000)
        expect(student.get_by_text("Active", exact=True)).to_be_visible()
        student.get_by_label("Files, or a zip").set_input_files(
            shell.folder / shell.write("a.c", "int main( {")
        )
        student.get_by_role("button", name="Hand in").click(timeout=90_000)
        expect(student.get_by_text(re.compile("Failed: .*a.c.*error"))).to_be_visible()
        wait_for(
            lambda: student.reload() and student.get_by_role("link", name="Replay").count() > 3
        )
        assert student.evaluate("document.documentElement.scrollWidth") <= 380
        student.screenshot(path=shell.folder / "student.png", full_page=True)
        student.get_by_role("link", name="Replay").first.click()
        expect(student.get_by_text("<b>hello</b>")).to_be_visible()

        teacher.get_by_label("Name", exact=True).fill("week 1")
        teacher.get_by_label("Deals").fill("300")
        teacher.get_by_role("button", name="Start a tournament").click()
        expect(teacher.get_by_text("week 1")).to_be_visible()  # a reload would cut the form off
        wait_for(lambda: teacher.reload() and teacher.get_by_role("link", name="Marks").count())
        teacher.screenshot(path=shell.folder / "operator.png", full_page=True)
        teacher.get_by_role("link", name="Marks").click()
        expect(teacher.get_by_text("Zoë West")).to_be_visible()
        teacher.get_by_role("button", name="Show each student their mark").click()

        student.goto(f"{address}/submissions/cup")
        student.get_by_role("link", name="The mark for cup").click()
        expect(student.get_by_text("lead over random")).to_be_visible()
        student.screenshot(path=shell.folder / "mark.png", full_page=True)
        late_work_and_an_override(shell, teacher, student, address)
        student.get_by_role("link", name=account).click()
        student.get_by_role("link", name="Change the password").click()
        student.get_by_label("Present password").fill(password)
        student.get_by_label("New password").fill("a long enough password")
        student.get_by_role("button", name="Change it").click()
        expect(student.get_by_text("Your password is changed")).to_be_visible()


def late_work_and_an_override(shell, teacher, student, address):
    shell.run("submissions", "terms", "--deadline", "now")
    student.goto(f"{address}/submissions/cup")
    expect(student.get_by_text("handed in now costs 5 marks")).to_be_visible()
    student.get_by_label("Files, or a zip").set_input_files(
        shell.folder / shell.write("late.py", SOURCES["bot.py"])
    )
    student.get_by_role("button", name="Hand in late").click(timeout=90_000)
    expect(student.get_by_text("Being late costs 5 marks")).to_be_visible()

    teacher.goto(address + "/operator")
    teacher.get_by_role("button", name="Sign out").click()
    url = shell.run("course", "staff", "assistant", "assistant").stdout.strip()
    teacher.goto(f"{address}/sign-in")
    teacher.locator("[name=password]").fill(url)
    teacher.keyboard.press("Enter")
    teacher.get_by_role("link", name="cup").click()
    expect(teacher.get_by_role("button", name="Save the deadline")).to_have_count(0)
    teacher.get_by_role("link", name="Zoë West").click()
    teacher.get_by_label("New deadline").fill("2099-05-06T07:08")
    teacher.get_by_role("button", name="Extend").click()
    expect(teacher.get_by_text("extended the deadline to 2099-05-06 07:08 CEST")).to_be_visible()
    teacher.get_by_label("Mark", exact=True).fill("55")
    teacher.get_by_label("Reason").fill("<b>an oral exam</b>")
    teacher.get_by_role("button", name="Set the mark").click()
    expect(teacher.get_by_role("heading", name="Marked: 55")).to_be_visible()
    teacher.screenshot(path=shell.folder / "assistant.png", full_page=True)
    student.reload()
    expect(student.get_by_text("The deadline is 2099-05-06 07:08 CEST")).to_be_visible()
    expect(student.get_by_text("an oral exam")).to_have_count(0)
