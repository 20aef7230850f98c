"""A bot that runs as another user, as in a container where bubblewrap cannot. It needs root."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

import psutil
import pytest

from parlour._bots.sandbox.other_user import USER_IDS
from tests.support.bots import SOURCES

ROOT = Path(__file__).parents[2]
MARK = """
    import json, sys
    from pathlib import Path
    from parlour import ParlourError
    from parlour._bots.sandbox.limits import Limits
    from parlour._bots.sandbox.other_user import OtherUser
    from parlour._bots.spec import BotSpec
    from parlour._embedded.block import play_block
    from tests.support.blocks import block
    try:
        walls = OtherUser.require(Limits(memory_mb=128, packages=()), (Path("secret").absolute(),))
    except ParlourError as error:
        sys.exit(error.message)
    bots = map(BotSpec.parse, sys.argv[1:])
    print(json.dumps([[game.log for game in play_block(bot, block(2), walls)] for bot in bots]))
"""


@pytest.fixture
def grader():
    """A folder that only root can enter, with a copy of Parlour and a secret."""
    if os.geteuid():
        pytest.skip("only root can run a bot as another user")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for package in (ROOT / "shared/parlour", *ROOT.glob("services/parlour_*")):
            shutil.copytree(package, folder / package.name)
        (folder / "secret").write_text("planted")
        yield folder


def mark(grader, bots):
    for name, source in bots.items():
        (grader / name).parent.mkdir(exist_ok=True)
        (grader / name).write_text(dedent(source).replace("GRADER", str(grader)))
    python = sys.executable
    if not all(folder.stat().st_mode & 1 for folder in Path(python).resolve().parents):
        python = "/usr/bin/python{}.{}".format(*sys.version_info)  # which any user can run
    paths = os.pathsep.join([str(grader), str(ROOT), sysconfig.get_path("purelib")])
    settings = {"PYTHONPATH": paths, "PARLOUR_CACHE": str(grader / "cache"), "PLANTED": "1"}
    command = [python, "-c", dedent(MARK), *dict.fromkeys(name.split("/")[0] for name in bots)]
    return subprocess.run(
        command, cwd=grader, env=os.environ | settings, capture_output=True, text=True, check=False
    )


@pytest.mark.long
def test_the_bot_and_its_build_reach_nothing_of_the_graders(grader):
    curious = """
        import contextlib, os, socket, subprocess
        with contextlib.suppress(OSError):
            assert not socket.socket()
        assert os.getuid() and "PLANTED" not in os.environ
        for name in "secret", "parlour_dominoes/bots/heuristic.py", "results.json":
            assert not os.access(f"GRADER/{name}", os.R_OK)
        assert not os.access("GRADER", os.W_OK)
        open("beside", "w").close()
        subprocess.Popen(["sleep", "60"], start_new_session=True)
        def play(turn): return turn.default
    """
    bots = {
        "curious.py": curious,
        **{name: SOURCES[name] for name in ("bot.js", "bot.c", "Player.java")},
        "linked/bot.py": "assert not __import__('os').access('link', 4)\n" + SOURCES["bot.py"],
        "linked/parlour.toml": 'build = "! cat GRADER/secret && ln -s GRADER/secret link"',
        "borrower.py": "from parlour_dominoes.bots.heuristic import heuristic as play",
        "greedy.py": "held = bytes([1]) * (200 << 20)\n" + SOURCES["bot.py"],
    }
    run = mark(grader, bots)
    assert run.stderr == ""
    *clean, borrower, greedy = json.loads(run.stdout)
    assert all(line.startswith("{ seat") for log in clean.pop(1) for line in log.splitlines())
    assert clean == [["", ""]] * 4
    assert "are not allowed here" in borrower[1]
    assert greedy == ["memory-limit: the bot used more than 128 MB of memory"] * 2
    left = [each for each in psutil.process_iter(["uids"]) if each.info["uids"].real in USER_IDS]
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


def test_it_is_refused_where_any_user_could_read_the_secret(grader):
    grader.chmod(0o755)
    assert f"any user can reach {grader}/secret" in mark(grader, {}).stderr
    (grader / "secret").chmod(0o600)
    assert f"any user can reach {grader}/parlour/_house" in mark(grader, {}).stderr
