"""A tournament's bots play in the sandbox, unless its file says that they are trusted."""

import json

import pytest

from tests.support.bots import SOURCES

CUP = 'game = "dominoes"\ndeals = 1\noptions.deals = 1\ntime.move = 60\n'
RUN = "tournament", "run", "cup.toml", "--workers", 2


@pytest.fixture
def trace(shell):
    """A file that `handed-in/ann.py` makes if it runs with the teacher's rights."""
    path = shell.folder / "trace"
    (shell.folder / "handed-in").mkdir()
    shell.write("handed-in/ann.py", f"open({str(path)!r}, 'w')\n" + SOURCES["bot.py"])
    shell.write("cup.toml", CUP + 'entrants = ["handed-in/*"]')
    return path


def test_a_strangers_bot_cannot_touch_the_machine_and_the_key_that_trusts_it_is_named(shell, trace):
    assert shell.run(*RUN).stderr.count("write sandbox = false") == 1
    assert not trace.exists()
    shell.write("cup.toml", CUP + 'entrants = ["handed-in/*"]\nsandbox = false')
    assert "sandbox" not in shell.run(*RUN).stderr
    assert trace.exists()


def test_without_a_sandbox_only_house_bots_play(shell, trace):
    shell.environment["PARLOUR_BWRAP"] = "no-such-program"
    assert "sandbox = false" in shell.refusal(*RUN)
    assert not trace.exists()
    shell.write("cup.toml", CUP + 'entrants = ["random"]')
    assert "random" in shell.run(*RUN).stdout


def test_a_command_cannot_be_sandboxed_and_is_refused(shell, trace):
    shell.write("cup.toml", CUP + 'entrants = ["cmd:sh -c true"]')
    assert "sandbox = false" in shell.refusal(*RUN)


async def test_a_hall_runs_no_file_that_is_not_trusted(hall):
    hall.shell.write("ann.py", SOURCES["bot.py"])
    hall.shell.write("cup.toml", CUP + 'entrants = ["ann.py"]')
    assert "sandbox = false" in hall.shell.refusal(*RUN, "--stack")


@pytest.mark.parametrize(
    ("source", "key"),
    [
        ("import scipy\n" + SOURCES["bot.py"], "`packages`"),
        (
            "def play(turn):\n"
            "    if len(turn.view.hand) < 8: play.kept = b'x' * (200 << 20)\n"
            "    return turn.default",
            "`memory_mb`",
        ),
    ],
    ids=["at its first move", "later"],
)
def test_a_limit_that_stops_a_bot_is_named_by_its_key(shell, source, key):
    shell.write("bot.py", source)
    shell.write("cup.toml", CUP + 'entrants = ["bot.py"]\nlimits.memory_mb = 100')
    assert key in shell.run(*RUN).stderr


@pytest.mark.long
def test_an_earlier_releases_tournament_is_not_moved_into_the_sandbox_half_way(shell, trace):
    shell.write("cup.toml", CUP + 'entrants = ["handed-in/*"]\nsandbox = false')
    shell.run(*RUN)
    [path] = shell.folder.glob("home/tournaments/*/plan.json")
    plan = json.loads(path.read_text()) | {"ended_after": None}
    shell.write("cup.toml", CUP + 'entrants = ["handed-in/*"]')
    path.write_text(json.dumps(plan))
    assert "has changed since it began" in shell.refusal(*RUN)
    del plan["limits"]
    path.write_text(json.dumps(plan))
    assert "began without the sandbox" in shell.refusal(*RUN)
