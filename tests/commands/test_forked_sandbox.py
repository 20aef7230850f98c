"""A Python bot's sandbox is a copy of a template, and must be as good as a new one."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from textwrap import dedent

import psutil
import pytest

from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
from parlour._embedded.block import play_block
from parlour._embedded.table import referee_game
from tests.support.blocks import block, faults

PLAYS = "def play(turn):\n    return turn.default\n"
TRACES = """
    import os, pty, resource, socket, subprocess, sys
    def read(path):
        with open(path) as file:
            return file.read()
    print(os.getpid(), sorted(filter(str.isdigit, os.listdir("/proc"))))
    print([os.listdir(name) for name in (".", "/tmp", "/dev/shm", "/dev/pts")])
    print(read("/proc/net/dev"), read("/proc/net/tcp"), read("/proc/1/limits"), os.nice(0))
    print(os.environ.get("SEEN"), hasattr(sys, "seen"), id(object()), id([]), id(bytes(99)))
    os.environ["SEEN"] = sys.seen = "yes"
    for folder in ".", "/tmp", "/dev/shm":
        open(f"{folder}/seen", "w").close()
    subprocess.Popen(["sleep", "60"], pass_fds=pty.openpty(), start_new_session=True)
    with socket.create_server(("127.0.0.1", 4000)):
        socket.create_connection(("127.0.0.1", 4000)).close()
    resource.prlimit(1, resource.RLIMIT_NOFILE, (99, 99))
    os.setpriority(os.PRIO_PROCESS, 1, 19)
"""
WALLS = """
    import ctypes, os, resource
    libc, status = ctypes.CDLL(None), open("/proc/self/status").read()
    assert "CapPrm:\\t" + "0" * 16 in status and "CapEff:\\t" + "0" * 16 in status
    assert "NoNewPrivs:\\t1" in status and "Seccomp:\\t2" in status
    assert libc.unshare(0x10000000) == libc.umount2(b"/proc", 2) == -1
    assert os.system("unshare --user true 2>/dev/null")
    assert not os.path.exists("/host-proc/self")
    assert not os.access("/proc/sys/vm/swappiness", os.W_OK)
    assert open("/proc/meminfo").readline().split()[1] == str(512 << 10)
    assert resource.getrlimit(resource.RLIMIT_NOFILE) == (256, 256)
    assert resource.getrlimit(resource.RLIMIT_NPROC) == (256, 256)
    assert not any(" rw-s " in line for line in open("/proc/self/maps"))
    held = {os.path.realpath(f"/proc/self/fd/{number}") for number in range(64)}
    assert all("pipe:" in name or name == "/dev/null" for name in held if "/fd/" not in name), held
    assert not any("socket:" in name for name in held), held
"""


@pytest.fixture
def play(tmp_path):
    def play(source, games=1, sandbox=None):
        """Return what the bot printed in each game, and then why it was ejected."""
        (tmp_path / "bot.py").write_text(dedent(source) + "\n" + PLAYS)
        bot, lines, logs = BotSpec.parse(str(tmp_path / "bot.py")), [], []
        agent = isolated_agent(bot, "dominoes", sandbox or Sandbox.require(), lines.append)
        with closing(agent):
            for spec, _ in block(1) * games:
                lines += (fault.message for fault in referee_game(spec, [agent] * 4).ejections)
                logs.append("\n".join(lines))
                lines.clear()
        return logs

    return play


@pytest.fixture
def without_copies(tmp_path):
    """A sandbox on a machine that allows no namespaces inside bubblewrap's."""
    (program := tmp_path / "bwrap").write_text(
        f'#!/bin/sh\nexec {shutil.which("bwrap")} --disable-userns "$@"\n'
    )
    program.chmod(0o755)
    return replace(Sandbox.require(), program=str(program))


def templates():
    below = psutil.Process().children(recursive=True)
    running = (process for process in below if process.status() != psutil.STATUS_ZOMBIE)
    return [process for process in running if "sandbox.template" in " ".join(process.cmdline())]


def test_a_game_finds_no_trace_of_the_one_before(play):
    first, *later = play(TRACES, games=4)
    assert first.startswith("2 ['1', '2']\n[['bot.py'], [], [], ['ptmx']]")
    assert "Error" not in first
    assert later == [first] * 3


def test_a_copy_has_the_walls_of_a_new_sandbox(play):
    assert play(WALLS + "    assert 'template' in open('/proc/1/cmdline').read()") == [""]


def test_where_no_copy_can_be_made_each_game_gets_a_new_sandbox(play, without_copies):
    source = WALLS + "    assert 'template' not in open('/proc/1/cmdline').read()"
    assert play(source, games=2, sandbox=without_copies) == ["", ""]


@pytest.mark.parametrize(
    ("source", "status"),
    [("os._exit(7)", 7), ("os.abort()", 134), ("os.kill(os.getpid(), 15)", 143)],
)
def test_a_bot_that_exits_is_told_its_status(play, source, status):
    assert play(f"import os; {source}") == [f"the bot exited with status {status}"]


def test_a_bot_cannot_signal_its_template(play):
    play("")
    before = templates()
    assert "exited with status 137" in play("import os; os.killpg(0, 9)")[0]
    assert templates() == before


def test_a_template_that_has_died_is_replaced(play):
    play("")
    assert templates()
    for process in templates():
        process.kill()
    while templates():
        time.sleep(0.01)
    assert play("print('here')") == ["here"]


def test_threads_share_a_template_from_its_start(tmp_path):
    (tmp_path / "bot.py").write_text(PLAYS)
    bot, sandbox = BotSpec.parse(str(tmp_path / "bot.py")), Sandbox.require(Limits(memory_mb=499))
    with ThreadPoolExecutor(6) as pool:
        blocks = list(pool.map(lambda _: play_block(bot, block(1), sandbox), range(6)))
    assert [faults(played) for played in blocks] == [[None]] * 6


def test_a_copy_runs_on_its_games_core(play):
    cores = os.sched_getaffinity(0)
    try:
        for core in cores:
            os.sched_setaffinity(0, {core})
            assert play("import os; print(os.sched_getaffinity(0))") == [str({core})]
    finally:
        os.sched_setaffinity(0, cores)


def test_numpy_is_imported_beforehand_and_gives_the_same_numbers(play, without_copies):
    source = "import sys; print('numpy' in sys.modules)\nimport numpy\nprint(numpy.random.rand())"
    [copied], [new] = play(source), play(source, sandbox=without_copies)
    assert copied == new.replace("False", "True") != new


def test_a_bots_last_words_are_shown(play):
    assert play("import atexit; atexit.register(print, 'goodbye')") == ["goodbye"]
