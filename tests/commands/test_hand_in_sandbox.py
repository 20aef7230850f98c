"""To a handed-in bot, the sandbox looks like an ordinary small machine."""

import re

import pytest

from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from tests.support.bot_files import PYTHON, SCRIPT, log_of, written


def test_the_sandbox_is_an_ordinary_machine_of_its_limits_size(tmp_path):
    source = """
import getpass, multiprocessing, os, pwd, socket, subprocess, sys, psutil
assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name == "bot"
assert subprocess.check_output(["python3", "-c", "import parlour, sys; print(sys.executable)"],
    text=True).strip() == sys.executable
assert socket.gethostbyname("localhost") and psutil.virtual_memory().total == 512 << 20
assert os.cpu_count() <= 2 and multiprocessing.Pool().map(abs, [-1]) == [1]
assert not os.path.exists("left"); open("left", "w")
"""
    bot = written(tmp_path, {"bot.py": source.encode() + PYTHON})
    assert [log_of(bot, Sandbox.require()) for _ in range(2)] == ["", ""]


def test_its_own_folder_holds_no_more_than_the_scratch_limit(tmp_path):
    files = {
        "bot.py": b"open('big', 'wb').write(bytes(2 << 20))\n" + PYTHON,
        "data": bytes(3 << 20),
    }
    assert log_of(written(tmp_path, files), Sandbox.require(Limits(scratch_mb=3))) == ""
    assert "scratch-limit" in log_of(tmp_path, Sandbox.require(Limits(scratch_mb=1)))


@pytest.mark.long
def test_node_collects_its_garbage_within_the_limit(tmp_path):
    churn = b"""
const live = Array.from({ length: 230 }, () => new Array(100000).fill(0.5));
for (let round = 0; round < 4000; round++) live[round % 230] = new Array(100000).fill(0.5);
"""
    assert log_of(written(tmp_path, {"bot.js": churn + SCRIPT}), Sandbox.require()) == ""
    said = log_of(tmp_path, Sandbox.require(Limits(memory_mb=200))).splitlines()[-1]
    assert re.match(r"memory-limit: .*(150 MB of its|more than) 200 MB", said)
