"""A teacher's mistakes are noticed or can be undone, and nothing is lost."""

import json
import re

import pytest

from parlour._bots.files import write_zip
from tests.support.class_bots import BOTS, HOUSE

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]

CLASS = """Student,ID,SIS User ID,SIS Login ID,Section
"Zhang, Wei",7101,S1001,wz1,A
"Zhang, Wei",7102,S1002,wz2,A
"李, 明",7103,S1003,ml,A
"""
ASSIGNMENT = f"""
name = "hw1"
game = "dominoes"
deals = 300
seed = "class"
timezone = "Asia/Tokyo"
options.deals = 1
entrants = ["*", {HOUSE}]
submissions = true
late = {{per_day = 2, until = "2020-02-01"}}
marks = {{scale = {{random = 8, heuristic = 16}}, most = 20}}
"""


def marks(shell, *words):
    [found] = shell.json_lines("tournament", "grades", "hw1", *words)
    return {mark["player"]: mark["mark"] for mark in found}


def test_a_teachers_mistakes(hall):
    shell = hall.shell
    added = shell.run("account", "add", "--from", shell.write("class.csv", CLASS)).stdout
    first = "--url", re.search(r"amqp://[^\s,]+", added)[0]
    shell.run("submissions", "terms", shell.write("hw1.toml", ASSIGNMENT))

    shell.write("typo.toml", ASSIGNMENT.replace("hw1", "hw-1"))
    shell.run("submissions", "terms", "typo.toml")
    assert "only" in shell.refusal("submissions", "remove", "hw-1", *first)
    shell.run("submissions", "remove", "hw-1")
    assert [terms["name"] for terms in shell.json_lines("submissions", "assignments")[0]] == ["hw1"]

    shell.write("table.txt", "")
    shell.write("bot.py", f"NAME = 'table.txt'\n{BOTS['first']}")
    assert "uses table.txt, which would not" in shell.run("submit", "bot.py", *first).stderr
    assert "cannot be removed" in shell.refusal("submissions", "remove", "hw1")
    moved = shell.run("submissions", "terms", "--deadline", "2020-01-01 17:00").stdout
    assert "Deadline: 2020-01-01 17:00 JST (was none)" in moved
    assert "1 student:\n  Wei Zhang: no version counts" in moved
    assert "UTC" not in shell.run("submissions", "list").stdout
    timed = shell.run("submissions", "time", "Wei Zhang", 1, "on-time")
    assert "That is Wei Zhang (S1001), and not Wei Zhang 2" in timed.stderr
    assert "handed in on time, and not at 20" in shell.run("submissions", "history").stdout

    shell.run("tournament", "run", "hw1.toml", "--stack")
    published = marks(shell, "--publish")
    assert sorted(map(bool, published.values())) == [False, False, True]
    assert shell.run("tournament", "grades", "hw1", *first).stderr == ""
    too_high = "submissions", "override", "S1002", 75, "--reason", "a slip"
    assert "the greatest mark of hw1 is 20" in shell.refusal(*too_high)
    shell.run(*too_high, "--bonus")
    shell.run("submissions", "override", "S1002", "none")

    name = "李明_7103_1_机器人.py".encode()  # as macOS writes it, with no flag for UTF-8
    packed = write_zip({"x" * len(name): BOTS["last"].encode()}).replace(b"x" * len(name), name)
    (shell.folder / "wrong.zip").write_bytes(packed)
    shell.run("submissions", "import", "wrong.zip")
    shell.run("tournament", "run", "hw1.toml", "--stack")
    assert marks(shell) != published
    shell.run("submissions", "import", "wrong.zip", "--undo")
    assert marks(shell) == published
    shell.run("submissions", "withdraw", "S1001", 1)
    assert "withdrawn" in shell.refusal("submissions", "activate", 1, "--student", "S1001")
    assert "only" in shell.refusal("submissions", "withdraw", "Wei Zhang", 1, "--undo", *first)
    shell.run("submissions", "withdraw", "S1001", 1, "--undo")
    assert json.loads(shell.run("submissions", "list", "--json", *first).stdout)["active"] == 1

    marks(shell, shell.write("kind.toml", ASSIGNMENT.replace("= 8", "= 10")), "--publish")
    assert "replace it" in shell.run("tournament", "run", "hw1.toml", "--stack").stderr
    assert marks(shell) == published

    shell.run("submissions", "terms", shell.write("hw2.toml", ASSIGNMENT.replace("hw1", "hw2")))
    shell.run("submit", "bot.py", "--assignment", "hw2", *first)
    assert "shown before" in shell.run("tournament", "run", "hw2.toml", "--stack").stderr


def test_a_file_for_another_table_is_refused_and_a_late_student_is_not_overlooked(hall):
    shell = hall.shell
    shell.run("account", "add", "--from", shell.write("class.csv", CLASS))
    shell.run("submissions", "terms", shell.write("hw1.toml", ASSIGNMENT))
    for changed in ("options.deals = 2", "options.deals = 1\ntime.move = 0.1"):
        shell.write("hw2.toml", ASSIGNMENT.replace("options.deals = 1", changed))
        assert "are not those of hw1" in shell.refusal("tournament", "run", "hw2.toml", "--stack")

    shell.run("tournament", "run", "hw1.toml", "--stack")
    shell.run("account", "add", "--from", shell.write("class.csv", f"{CLASS}Eve,7104,S1004,ev,A\n"))
    shell.run("submit", shell.write("bot.py", BOTS["first"]), "--student", "Eve")
    assert "the work of 1 student: Eve" in shell.run("tournament", "grades", "hw1").stderr
    shell.run("tournament", "run", "hw1.toml", "--stack")
    graded = shell.run("tournament", "grades", "hw1", "--json")
    [eve] = (mark for mark in json.loads(graded.stdout) if mark["player"] == "Eve")
    low, high = eve["interval"]
    assert f"interval is {low:g} to {high:g}" in eve["reason"]
    assert "Eve" not in graded.stderr


def test_work_that_an_import_could_not_take_in_earns_a_blank_and_not_a_zero(hall):
    shell = hall.shell
    shell.run("account", "add", "--from", shell.write("class.csv", CLASS))
    shell.run("submissions", "terms", shell.write("hw1.toml", ASSIGNMENT))
    shell.run("submissions", "terms", "--deadline", "2020-01-01")
    unreadable = {"zhangwei_7101_1_bot.rar": b"Rar!\x1a\x07\x01\x00"}
    (shell.folder / "canvas.zip").write_bytes(write_zip(unreadable))
    shell.run("submissions", "import", "canvas.zip", status=1)
    (shell.folder / "other").mkdir()
    shell.write("other/S1003.py", BOTS["first"])
    shell.run("submissions", "import", "other")
    shell.run("tournament", "run", "hw1.toml", "--stack")
    assert sorted(mark is None for mark in marks(shell).values()) == [False, True, True]

    (shell.folder / "canvas").mkdir()
    shell.write("canvas/zhangwei_7101_1_bot.py", BOTS["first"])
    shell.run("submissions", "import", "canvas")
    shell.run("tournament", "run", "hw1.toml", "--stack")
    found = marks(shell)
    assert (found["Wei Zhang"] > 0, found["Wei Zhang 2"]) == (True, 0)
