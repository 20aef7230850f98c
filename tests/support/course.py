"""A class of sixty with mixed hand-ins, ten of which are broken or greedy."""

import asyncio
import os
from contextlib import contextmanager

from parlour._remote.submitting import await_trial, submit_files
from parlour.client import Client
from tests.support.bots import SOURCES
from tests.support.hall import Hall

DOMINOES = {"game": "dominoes"}
"""The only assignment of that game."""

# Each behaves in its trial, which it knows by the long clock, and so is accepted.
GREEDY = """
import os, socket, subprocess, time
def play(turn):
    if turn.time_left < 50:
        {}
    return turn.default
"""


def greedy_bots(secret, port):
    """By name: what it tries, and the contract that it is then ejected under."""
    return {
        "reads-a-file": (f"print(open({str(secret)!r}).read())", "crash"),
        "reads-a-variable": ("print(os.environ['PARLOUR_PLANTED'])", "crash"),
        "connects": (f"socket.create_connection(('127.0.0.1', {port}), 1)", "crash"),
        "reads-another-bot": (
            "open('../' + max(set(os.listdir('..')) & {'bots', 'builds'}))",
            "crash",
        ),
        "remembers": (
            "open('/tmp/' + str(turn.view.hand), 'w'); assert len(os.listdir('/tmp')) > 1",
            "crash",
        ),
        "memory": ("held = bytes([1]) * (600 << 20); time.sleep(5)", "memory-limit"),
        "output": ("[print('x' * 10**6) for _ in range(9)]; time.sleep(5)", "output-limit"),
        "scratch": ("open('/tmp/x', 'wb', 0).write(bytes(20 << 20))", "scratch-limit"),
        "processes": (
            "[subprocess.Popen(['sleep', '5']) for _ in range(20)]; time.sleep(5)",
            "process-limit",
        ),
        "cheats": ("return 'no such move'", None),
    }


def honest_files(number):
    """Two in three are Python, as in a class. Each differs, so that none is built for another."""
    name = list(SOURCES)[number // 3 % len(SOURCES)] if number % 3 == 0 else "bot.py"
    comment = "#" if name == "bot.py" else "//"
    return {name: f"{SOURCES[name]}\n{comment} {number}\n".encode()}


def built_by(command, label):
    """A bot with a build of its own. Those with different labels are each built afresh."""
    manifest = f'build = "{command}"\nentry = "bot.py"\n'
    return {
        "parlour.toml": manifest.encode(),
        "bot.py": f"{SOURCES['bot.py']}\n# {label}\n".encode(),
    }


@contextmanager
def hall_on_cores(folder, count):
    """A hall that has at most so many cores, however many the machine has."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:count])
    try:
        with Hall(folder) as hall:
            os.sched_setaffinity(0, cores)
            yield hall
    finally:
        os.sched_setaffinity(0, cores)


async def hand_in_all(hall, files_by_name):
    """Returns each one's account."""

    async def hand_in(name, url, files):
        async with Client(url) as client:
            found = await await_trial(client, DOMINOES, await submit_files(client, DOMINOES, files))
        assert found.hand_ins.active == 1, (name, found.hand_ins.versions)

    accounts = {name: await hall.account(name) for name in files_by_name}
    await asyncio.gather(*(hand_in(*accounts[it], files) for it, files in files_by_name.items()))
    return {name: account for name, (account, _) in accounts.items()}


def write_terms(shell, deals):
    """The tournament has the default clock."""
    lines = 'game = "dominoes"', f"deals = {deals}", "options.deals = 1", "submissions = true"
    trial = shell.write("trial.toml", "\n".join([*lines, "time.move = 100"]))
    shell.run("submissions", "terms", trial)
    return shell.write("final.toml", "\n".join([*lines, 'entrants = ["*"]']))
