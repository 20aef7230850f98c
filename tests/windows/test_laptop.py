"""What a student does on a laptop with Windows and no compiler."""

import json
import re

import pytest

from parlour.registry import game_names
from tests.support.bots import SOURCES
from tests.support.shell import EXAMPLES, Shell, wait_for
from tests.windows import wine

pytestmark = [pytest.mark.windows, pytest.mark.timeout(900)]

PATIENT = "--move-time", 60
SHORT = {"dominoes": "deals=1", "tarot": "deals=1", "holdem": "hands=2", "omaha": "hands=2"}


@pytest.fixture
def laptop(tmp_path):
    folder = tmp_path / "Mes devoirs é"
    folder.mkdir()
    laptop = Shell(folder, "home", wine.parlour_program(tmp_path))
    laptop.environment = wine.ENVIRONMENT | {"PARLOUR_HOME": "home"}
    yield laptop
    laptop.end_background()


def test_pip_brings_zig_which_builds_every_kernel():
    log = wine.PIP_LOG.read_text(errors="replace")
    assert re.search(r"Successfully installed .*ziglang", log)
    assert "Microsoft Visual C++" not in log
    assert len(list(wine.PACKAGES.glob("parlour*/**/_kernel*.pyd"))) == 7


@pytest.mark.parametrize("game", game_names())
def test_each_game_has_the_result_that_it_has_on_linux(laptop, shell, game):
    options = ["--option", SHORT[game]] if game in SHORT else []
    words = "play", game, "--bot", "search?budget=200", "--seed", 1, *PATIENT, *options
    [there], [here] = laptop.json_lines(*words), shell.json_lines(*words)
    assert (there["scores"], there["moves"]) == (here["scores"], here["moves"])


def test_an_equity_is_the_same_with_and_without_the_kernel(laptop, shell):
    words = "poker equity QQ+ random random --samples 5000 --seed 3"
    expected = shell.json_lines(*words.split())
    with_kernel = laptop.json_lines(*words.split())
    kernel = wine.PACKAGES / "parlour_poker/evaluator/_kernel.pyd"
    hidden = kernel.rename(kernel.with_suffix(".hidden"))
    try:
        done = laptop.run(*words.split(), "--json")
    finally:
        hidden.rename(kernel)
    assert "the fast kernels are missing" in done.stderr
    assert with_kernel == [json.loads(done.stdout)] == expected


def test_the_guide_to_a_first_bot_works(laptop, hall):
    laptop.run("bot", "new", "mybot.py")
    laptop.run("play", "dominoes", "--bot", "mybot.py", "--record", "game.jsonl", *PATIENT)
    assert "seat 0 is mybot" in laptop.run("replay", "game.jsonl", "--seat", 0).stdout
    laptop.run("verify", "game.jsonl")
    laptop.write("mybot.py", (EXAMPLES / "lookahead.py").read_text())
    short = "--game", "dominoes", "--option", "deals=1"
    assert "every contract kept" in laptop.run("bot", "check", "mybot.py", *short, *PATIENT).stdout
    [result] = laptop.json_lines("compare", "mybot.py", "random", *short, "--deals", 2, *PATIENT)
    assert (result["deals"], result["forfeits"]) == (2, {"a": {}, "b": {}})
    laptop.run("login", re.search(r"amqp\S+", hall.shell.run("account", "add", "zoé").stdout)[0])
    laptop.start("bot", "run", "mybot.py", *short, "--wait", 1)
    wait_for(lambda: "zoé" in hall.shell.run("leaderboard", "dominoes").stdout, 300)
    assert "zoé" in laptop.run("leaderboard", "dominoes").stdout


def test_a_tournament_takes_backslashes_and_a_hung_bot_is_ended(laptop):
    (laptop.folder / "bots").mkdir()
    laptop.write("bots/Good.PY", SOURCES["bot.py"])
    laptop.write("bots/hung.py", "def play(turn):\n    while True: pass")
    terms = "game = 'dominoes'", "deals = 1", "options.deals = 1", "entrants = ['bots\\*.py']"
    laptop.write("cup.toml", "\n".join(terms))
    assert "sandbox = false" in laptop.refusal("tournament", "run", "cup.toml")
    clock = "time = {move = 3, bank = 0, startup = 30}"
    laptop.write("cup.toml", "\n".join([*terms, clock, "sandbox = false"]))
    [standings] = laptop.json_lines("tournament", "run", "cup.toml")
    assert {row["name"]: bool(row["forfeits"]) for row in standings["rows"]} == {
        "Good": False,
        "hung": True,
    }


def test_a_command_keeps_its_backslashes(laptop):
    (laptop.folder / "bots").mkdir()
    answer = 'print(json.dumps({"move": json.loads(line).get("default")}))'
    laptop.write("bots/lines.py", f"import json, sys\nfor line in sys.stdin: {answer}")
    command = "cmd:Z:" + str(wine.PYTHON / "python.exe").replace("/", "\\") + " bots\\lines.py"
    game = laptop.run("play", "dominoes", "--bot", command, *PATIENT, "--json").stdout
    assert json.loads(game)["ejections"] == []


def test_up_says_where_a_hall_can_run(laptop):
    refusal = laptop.refusal("up")
    assert ("WSL" in refusal, "container" in refusal) == (True, True)
    assert "Traceback" not in laptop.run("--help").stderr
