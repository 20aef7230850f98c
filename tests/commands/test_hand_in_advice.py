"""A student whose hand-in fails, or would fail, is told where and what to do."""

import re

import pytest

from parlour import ParlourError
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.source import Source
from parlour._bots.spec import BotSpec
from tests.support.bot_files import PYTHON, SCRIPT, java, log_of, written
from tests.support.bots import SOURCES

CHECK = "bot", "check"
ONE_HAND = "--game", "dominoes", "--option", "deals=1"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"mine.js": b"\nnull.x;" + SCRIPT}, r"TypeError: .* \(mine.js, line 2\)"),
        ({"Player.java": java('"".charAt(1);')}, r"OutOfBounds.* \(Player.java, line 6\)"),
        (
            {"mine.py": "import sys, json\njson.loads('x' + sys.stdin.readline())"},
            "mine.py, line 2",
        ),
        ({"a.py": b"open('d\\\\w.txt')\n" + PYTHON, "d/w.txt": ""}, "the file is 'd/w.txt'"),
        ({"a.py": b"open('w.txt')\n" + PYTHON, "W.txt": ""}, "the file is 'W.txt'"),
        ({"s/a.py": b"open('d/w.txt')\n" + PYTHON, "d/w.txt": ""}, "the file is '../d/w.txt'"),
        ({"a.py": b"open('/home/ann/w.txt')\n" + PYTHON}, "cannot reach that; put the file in"),
        ({"a.py": b"open('logs/a.log', 'w')\n" + PYTHON}, "or its folder, was not handed in"),
        ({"a.js": b"require('fs').readFileSync('w.txt');" + SCRIPT, "W.txt": ""}, "is 'W.txt'"),
        ({"a.js": b"require('lodash');" + SCRIPT}, "lodash.* bundle the package"),
        ({"Player.java": java('new java.io.FileReader("w.txt");'), "W.txt": ""}, "is 'W.txt'"),
        ({"mine.py": b"import redis\n" + PYTHON}, "mine.py, line 1.* standard library, numpy and"),
    ],
)
def test_a_crash_names_the_students_file_and_line(tmp_path, files, said):
    assert re.search(said, log_of(written(tmp_path, files), Sandbox.require()).splitlines()[-1])


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("bot.py.txt", "rename it to bot.py"),
        ("bot.ipynb", "export the notebook"),
        ("bot.jar", "use the .java files"),
        ("report.pdf", "there is report.pdf, but no file of Python"),
    ],
)
def test_a_file_of_the_wrong_kind_is_refused_with_what_to_use(tmp_path, name, advice):
    with pytest.raises(ParlourError, match=advice):
        BotSpec.parse(str(written(tmp_path, {name: ""}) / name))
    with pytest.raises(ParlourError, match=advice):
        Source.of_files({name: b""})


def test_check_says_what_a_hand_in_would_leave_behind_or_lack(shell):
    source = f"""
import numpy, redis, plan
from parlour_dominoes.bots.heuristic import heuristic
try: import yaml
except ImportError: pass
PATHS = "../weights.txt", "/tmp/scratch", "{shell.folder}/mine/table.txt", "table.txt"
"""
    files = {"bot.py": source.encode() + PYTHON, "plan.py": "", "table.txt": "", ".env": ""}
    written(shell.folder / "mine", files)
    lone = shell.run(*CHECK, "mine/bot.py", *ONE_HAND).stderr.splitlines()
    assert [line.split(",")[0] for line in lone] == [
        "bot.py names ../weights.txt",
        f"bot.py names {shell.folder}/mine/table.txt",
        "bot.py imports redis",
        "bot.py imports parlour_dominoes.bots.heuristic",
        "bot.py uses plan.py",
        "bot.py uses table.txt",
    ]
    whole = shell.run(*CHECK, "mine", *ONE_HAND).stderr.splitlines()
    assert whole[0].startswith("Left out: .env")
    assert whole[1:] == lone[:4]


@pytest.mark.parametrize("bubblewrap", ["bwrap", "no-such-program"])
def test_check_holds_a_bot_to_an_assignments_packages_with_or_without_a_sandbox(shell, bubblewrap):
    shell.environment["PARLOUR_BWRAP"] = bubblewrap
    shell.write("bot.py", "import numpy\n" + SOURCES["bot.py"])
    terms = 'game = "dominoes"\noptions.deals = 1\n'
    assert "imports" not in shell.run(*CHECK, "bot.py", shell.write("hw.toml", terms)).stderr
    barring = shell.write("hw.toml", terms + "limits.packages = []")
    assert "bot.py imports numpy" in shell.run(*CHECK, "bot.py", barring, status=1).stderr
