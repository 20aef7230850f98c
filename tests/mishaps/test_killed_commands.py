"""A command that is killed outright leaves no temporary account and no process behind."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from parlour._remote.accounts import add_account
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import AccountsListed, ListAccounts, RemoveAccount
from parlour.messages.tables import CloseTable, CreateTable, GetTable
from parlour_ops import hall as asking
from tests.support.hall import Guest
from tests.support.sessions import refusal
from tests.support.shell import ROOT, wait_for

SLOW = "import time\ndef play(turn):\n    time.sleep(0.01)\n    return turn.default"
TOURNAMENT = """
game = "dominoes"
deals = 1000
sandbox = false
entrants = ["doomed.py", "random", "heuristic", "second.py"]
[options]
deals = 1
"""


def accounts(hall):
    return set(asking.ask(hall.url, ListAccounts(), AccountsListed).names)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill_in_mid_play(hall, words):
    """Waits until the command's accounts and processes are gone."""
    before = accounts(hall)
    for name in ("doomed.py", "second.py"):
        hall.shell.write(name, SLOW)
    command = hall.shell.start(*words.split())
    [guest] = wait_for(lambda: [name for name in accounts(hall) - before if "doomed" in name])
    wait_for(lambda: hall.has_counted(guest))
    children = psutil.Process(command.pid).children(recursive=True)
    assert children
    command.kill()
    try:
        wait_for(lambda: accounts(hall) == before and not any(map(is_alive, children)), 30)
    finally:
        for child in filter(is_alive, children):
            child.kill()


def test_a_killed_game_takes_its_bots_with_it(hall):
    kill_in_mid_play(hall, "play dominoes --bot doomed.py --option deals=1 --games 1000 --stack")


@pytest.mark.long
def test_a_killed_tournament_is_paused_and_nobody_forfeits(hall):
    hall.shell.write("killed.toml", TOURNAMENT)
    kill_in_mid_play(hall, "tournament run killed.toml --stack")
    [standings] = hall.shell.json_lines("tournament", "standings", "killed.toml", "--stack")
    assert (standings["tournament"]["state"], standings["tournament"]["in_play"]) == ("paused", 0)
    assert [row["forfeits"] for row in standings["rows"]] == [{}] * 4
    hall.shell.run("tournament", "cancel", "killed.toml", "--stack")


@pytest.mark.long
async def test_a_killed_watcher_s_account_is_removed(hall):
    table = (await hall.ask(CreateTable(game="dominoes"))).table.id
    command = hall.shell.start("table", "watch", table)
    while not (spectators := (await hall.ask(GetTable(table=table))).table.spectators):
        assert command.poll() is None
    command.kill()
    await asyncio.to_thread(wait_for, lambda: spectators[0] not in accounts(hall))
    assert (await hall.ask(CloseTable(table=table))).table.spectators == []


async def test_a_temporary_account_lasts_only_while_it_is_used(hall):
    async with Client(hall.url) as operator:
        used = await add_account(operator, hall.url, "in use", expires_after=3)
        async with Guest(used):
            await add_account(operator, hall.url, "unused", expires_after=4)
            await asyncio.to_thread(wait_for, lambda: "unused" not in accounts(hall))
            assert "in use" in await asyncio.to_thread(accounts, hall)
        await operator.request(RemoveAccount(name="in use"), Done)


async def test_only_a_temporary_account_may_remove_itself_and_no_other(hall):
    name, url = await hall.account()
    async with Client(hall.url) as operator:
        temporary_url = await add_account(operator, hall.url, "fleeting", expires_after=60)
    async with Client(url) as lasting, Client(temporary_url) as temporary:
        for sender in (lasting, temporary):
            assert await refusal(sender.request(RemoveAccount(name=name), Done)) == "forbidden"
        temporary.send(RemoveAccount(name="fleeting"))
    await asyncio.to_thread(wait_for, lambda: "fleeting" not in accounts(hall))


def test_the_tests_commands_hear_a_hang_up_even_under_nohup():
    command = "import signal; print(signal.getsignal(signal.SIGHUP).name)"
    arguments = [sys.executable, "-c", command]
    tests = f"import subprocess, tests.conftest; subprocess.run({arguments!r})"
    heard = subprocess.check_output(["nohup", sys.executable, "-c", tests], cwd=ROOT, text=True)
    assert heard.strip() == "SIG_DFL"
