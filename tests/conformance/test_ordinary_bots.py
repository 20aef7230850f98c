"""The bots that entrants of other contests are reported to have written."""

import psutil
import pytest

from tests.support.data import DATA
from tests.support.rogues import PYTHON

BOTS = DATA.parent / "cases/bots"
ONE_HAND = "play", "dominoes", "--option", "deals=1", "--seed", 1

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not BOTS.exists(), reason=f"there is no outside data at {BOTS}"),
]


@pytest.fixture
def play(shell):
    def play(spec, *words):
        return shell.json_lines(*ONE_HAND, "--move-time", 30, "--bot", spec, *words)

    shell.folder = BOTS
    shell.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    shell.environment.pop("PYTHONUNBUFFERED", None)
    return play


@pytest.mark.parametrize(
    ("spec", "games"),
    [
        ("several_files", 1),
        ("process_pool.py", 1),
        ("asynchronous.py", 1),
        (PYTHON + "one_game_only.py", 20),
        ("cmd:node prints_an_object.js", 1),
        ("cmd:node prints_its_view.js", 1),
        (PYTHON + "byte_order_mark.py", 1),
        (PYTHON + "never_flushes.py", 1),
    ],
    ids=lambda it: str(it).split()[-1],
)
def test_it_plays(play, spec, games):
    assert [game["ejections"] for game in play(spec, "--games", games)] == [[]] * games


def test_numpy_repeats_with_the_seed(play):
    first, second = (play("numpy_random.py", "--games", 3) for _ in range(2))
    assert [it["scores"] for it in first] == [it["scores"] for it in second]


def test_a_stray_child_ends_with_its_bot(play, shell):
    assert play("stray_child.py")[0]["ejections"] == []
    home = shell.environment["PARLOUR_HOME"]
    everyone = psutil.process_iter(["environ"])
    assert [it for it in everyone if (it.info["environ"] or {}).get("PARLOUR_HOME") == home] == []


def test_an_endless_loop_is_named_by_its_line(play):
    [ejection] = play("endless_loop.py", "--move-time", 0.05)[0]["ejections"]
    assert "endless_loop.py, line" in ejection["message"]


def test_a_move_in_lower_case_is_quoted_beside_the_legal_one(play):
    [ejection] = play("lower_case.py")[0]["ejections"]
    assert ejection["move"] in ejection["message"]
    assert ejection["move"].upper() in ejection["message"]
