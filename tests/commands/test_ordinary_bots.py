"""Bots as students really write and hand them in."""

import io
import tracemalloc
import zipfile

import psutil
import pytest
from yarl import URL

from parlour import ParlourError
from parlour._bots.files import read_zip
from tests.support.bots import SOURCES
from tests.support.rogues import PYTHON
from tests.support.shell import Shell, wait_for

ONE_HAND = "play", "dominoes", "--option", "deals=1", "--seed", 1, "--move-time", 30
HURRIED = "play", "dominoes", "--option", "deals=1", "--move-time", 0.05
LINES = """
    import json, sys
    {before}
    for line in sys.stdin:
        turn = json.loads(line)
        if turn["type"] == "your_turn":
            {each}
"""
ANSWER = 'print(json.dumps({"move": turn["default"]}))'


def lines(each=ANSWER, before=""):
    return LINES.format(before=before, each=each)


def write_all(shell, files):
    for name, text in files.items():
        (shell.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shell.write(name, text)


def ejections(shell, spec, *words):
    return [
        it
        for game in shell.json_lines(*(words or ONE_HAND), "--bot", spec)
        for it in game["ejections"]
    ]


PLAYERS = {
    "modules and data of its own": (
        "mine",
        {
            "mine/Main.PY": "from random import pick\nfrom queue import N\n"
            "def play(turn): return pick(turn)",
            "mine/random.py": "WORD = open('word.txt').read()\n"
            "def pick(turn): return turn.view and turn.default",
            "mine/queue.py": "N = 1",
            "mine/word.txt": "x",
        },
    ),
    "a helper that defines play": (
        "mine",
        {
            "mine/bot.py": "from plan import play",
            "mine/plan.py": SOURCES["bot.py"],
            "mine/test_bot.py": "def play(): 0",
        },
    ),
    "async, and a main block": (
        "a.py",
        {
            "a.py": "import asyncio\nasync def play(turn):\n await asyncio.sleep(0)\n"
            " return turn.default\nif __name__ == '__main__': 1/0"
        },
    ),
    "a pool of processes": (
        "my-bot.v2.py",
        {
            "my-bot.v2.py": """
                import multiprocessing
                def same(move): return move
                class Bot:
                    def __init__(self): self.pool = multiprocessing.get_context("spawn").Pool(1)
                    def play(self, turn): return self.pool.apply(same, [turn.default])
            """
        },
    ),
    "no flush, and a byte order mark": (
        PYTHON + "b.py",
        {"b.py": lines(before='sys.stdout.reconfigure(encoding="utf-8-sig", newline="\\r\\n")')},
    ),
    "debugging that looks like an answer": (
        "b.py",
        {
            "b.py": lines(
                'print({"a": 1}, json.dumps(turn["view"]), json.dumps(turn), '
                '*map(json.dumps, turn["events"]), '
                """'{"contract": "x"}', '{"best": "nonsense", "score": 1}', sep="\\n"); """ + ANSWER
            )
        },
    ),
    "an answer with a comment": (
        "b.py",
        {"b.py": lines('print(json.dumps({"move": turn["default"], "why": 1}))')},
    ),
    "a field that only its third answer has": (
        "b.py",
        {
            "b.py": lines(
                'n += 1; more = {"confidence": 1} if n == 3 else {}; '
                'print(json.dumps({"move": turn["default"], **more}))',
                before="n = 0",
            )
        },
    ),
    "standard input, and a method named play": (
        "mine",
        {
            "mine/b.py": lines(
                'print(json.dumps({"move": Bot().play(turn)}))',
                before="class Bot:\n        def play(self, turn): return turn['default']",
            )
        },
    ),
    "standard input, and a function named play": (
        "b.py",
        {
            "b.py": "import json\ndef play(turn): return turn.get('default')\n"
            "while move := play(json.loads(input())): print(json.dumps({'move': move}))"
        },
    ),
    "a comment about standard input": (
        "b.py",
        {"b.py": "# no your_turn from sys.stdin or input()\n" + SOURCES["bot.py"]},
    ),
    "a manifest": ("mine", {"mine/Parlour.toml": 'command = "python run"', "mine/run": lines()}),
    **{name: (name, {name: text}) for name, text in SOURCES.items()},
}


@pytest.mark.parametrize("kind", PLAYERS)
def test_it_plays(shell, kind):
    spec, files = PLAYERS[kind]
    write_all(shell, files)
    assert ejections(shell, spec) == []


def test_a_zip_is_searched_past_its_folders_slashes_and_litter_and_built_once(shell):
    with zipfile.ZipFile(shell.folder / "Hand-In.ZIP", "w") as archive:
        archive.writestr(
            "week 3\\final\\src\\Player.C++", '#include "help.h"\n' + SOURCES["bot.cpp"]
        )
        archive.writestr("week 3\\final\\src\\help.h", "// int main() is elsewhere")
        archive.writestr("__MACOSX/week 3/._bot.py", "def play(turn): 0")
        archive.writestr(".DS_Store", "")
    shell.environment["PARLOUR_CACHE"] = str(shell.folder / "cache")
    assert ejections(shell, "Hand-In.ZIP") == []
    [built] = shell.folder.glob("cache/builds/*/parlour-bot")
    before = built.stat().st_mtime_ns
    assert (ejections(shell, "Hand-In.ZIP"), built.stat().st_mtime_ns) == ([], before)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": SOURCES["bot.py"], "b.js": SOURCES["bot.js"]}, "a.py or b.js"),
        ({"notes.txt": ""}, "no file of Python"),
        ({"../out.py": ""}, "leaves the bot's folder"),
        ({"C:\\out.py": ""}, "leaves the bot's folder"),
        ({"a": "", "a/b.py": ""}, "both a file and a folder"),
        ({f"{n}.txt": "" for n in range(2001)}, "at most 2,000 files"),
        ({"parlour.toml": "run = 1"}, "its keys are entry, command and build"),
    ],
)
def test_a_zip_that_cannot_be_played_is_refused_with_the_cause(shell, files, cause):
    with zipfile.ZipFile(shell.folder / "bot.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    assert cause in shell.refusal(*ONE_HAND, "--bot", "bot.zip")


def test_a_zip_that_understates_its_size_is_refused_without_being_unpacked():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bot.py", bytes(50 << 20))
        archive.infolist()[0].file_size = 10
    tracemalloc.start()
    with pytest.raises(ParlourError, match="cannot be read"):
        read_zip(packed.getvalue())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20


def test_a_build_that_deletes_the_entry_is_the_bots_own_fault(shell):
    manifest = 'build = "rm -r src"\nentry = "src/bot.py"'
    write_all(shell, {"mine/parlour.toml": manifest, "mine/src/bot.py": SOURCES["bot.py"]})
    [fault] = ejections(shell, "mine", *ONE_HAND, "--sandbox")
    assert fault["message"] == "the bot's build deleted its entry, src/bot.py"


def test_numpys_generators_repeat_with_the_seed(shell):
    source = """
        import numpy as np
        rng = np.random.default_rng()
        def play(turn):
            print(rng.random(), np.random.random(), np.random.default_rng().random())
            return turn.default
    """
    first, second = (
        shell.run(*ONE_HAND, "--bot", shell.write("dice.py", source)).stderr for _ in "ab"
    )
    assert first == second
    assert len(set(first.split())) > 10


def test_all_of_its_processes_end_with_it(shell):
    source = """
        import subprocess
        subprocess.run("setsid sleep 60 & echo $! > pid", shell=True)
        def play(turn): return turn.default
    """
    assert ejections(shell, shell.write("parent.py", source)) == []
    pid = int((shell.folder / "pid").read_text())
    wait_for(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie", 10)


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("a.py", "def play(turn): return turn.default.lower()", "resembles the legal move"),
        ("a.py", "def play(turn):\n    return {}[1]", "KeyError: 1 (a.py, line 2)"),
        ("a.py", "def play(turn): return input()", "reads standard input is run as a program"),
        ("a.c", "int main() { oops }", "a.c:1:14: error"),
    ],
)
def test_a_fault_is_explained(shell, name, source, said):
    assert said in ejections(shell, shell.write(name, source))[0]["message"]


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        (
            "a.py",
            "def play(turn):\n    while len(turn.events) > 1: pass\n    return turn.default",
            "a.py, line 2, in play",
        ),
        (
            "a.c",
            SOURCES["bot.c"]
            .replace("fflush(stdout);", "")
            .replace("printf(", "if (!n++) puts(buffer), fflush(stdout); else printf("),
            "flush",
        ),
    ],
    ids=["a loop", "no flush"],
)
def test_a_timeout_is_explained(shell, name, source, said):
    [ejection] = ejections(shell, shell.write(name, source), *HURRIED, "--seed", 1)
    assert said in ejection["message"]
    assert ejection["seconds_used"] >= ejection["seconds_left"] > 0


@pytest.mark.parametrize("given", [["games.jsonl"], []], ids=["a record", "the last ejection"])
def test_debug_puts_a_bot_back_at_its_turn_with_its_state_and_no_clock(shell, given):
    source = """
        class Bot:
            turns = 0
            def play(self, turn):
                self.turns += 1
                if self.turns == 3:
                    raise ValueError(f"{turn.view.hand} {turn.legal} {turn.rng.random()}")
                return turn.default
    """
    [fault] = ejections(shell, shell.write("bot.py", source), *ONE_HAND, "--record", "games.jsonl")
    again = shell.run(
        "bot", "debug", "bot.py", *given, "--pdb", status=1, typed="p self.turns * 111\nc\n"
    )
    assert f"it fails again: {fault['message']}" in again.stderr
    assert "333" in again.stdout
    shell.write("bot.py", SOURCES["bot.py"])
    assert "which is legal" in shell.run("bot", "debug", "bot.py", *given).stdout


async def test_on_a_hall_a_hung_bot_is_stopped_at_its_line_and_its_report_can_be_debugged(hall):
    source = """
        import pathlib
        def play(turn):
            try:
                while len(turn.events) > 1: pass
            finally:
                pathlib.Path(f"left {len(turn.events) > 1}").touch()
            return turn.default
    """
    shell, (_, url) = hall.shell, await hall.account()
    student = Shell(shell.folder, shell.folder / "student")
    assert "Logged in" in student.run("login", url).stdout
    table = student.run(
        "table",
        "create",
        "dominoes",
        "--move-time",
        0.1,
        "--reserve",
        URL(url).user,
        *["--bot", "random"] * 3,
    ).stdout.strip()
    said = student.run(
        "bot",
        "run",
        student.write(
            "loop.py",
            source.replace("> 1", "> 5").replace("len(turn.events)", "len(turn.view.played)"),
        ),
        "--table",
        table,
    ).stdout
    assert "loop.py, line 5, in play" in said
    assert (shell.folder / "left True").exists()
    assert (
        "which is legal"
        in student.run("bot", "debug", student.write("fixed.py", SOURCES["bot.py"])).stdout
    )
