"""Every hand-in gets a verdict, which says whose fault a failure is."""

import asyncio
import signal

import psutil
import pytest

from parlour._remote.submitting import await_trial, hand_ins_of, submit_files
from parlour.client import Client
from parlour_ops.stack.local.process_list import read_processes
from tests.support.course import DOMINOES
from tests.support.uploading import BOT, set_terms

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]

SLOW_BOT = b"import time\ntime.sleep(2)\n" + BOT
HALLS_FAULT = "the fault is the hall's, not the bot's"


@pytest.fixture
async def client(own_hall):
    own_hall.wait_until_ready()
    await set_terms(own_hall)
    async with Client((await own_hall.account())[1]) as client:
        yield client


async def verdict_of(client):
    async with asyncio.timeout(90):
        return (await await_trial(client, DOMINOES, 1)).hand_ins.versions[0]


async def accepted(client):
    async with asyncio.timeout(120):
        while not (found := await hand_ins_of(client, DOMINOES)).active:
            await asyncio.sleep(0.2)
    return found.versions[0]


def signal_workers(hall, number):
    [runner] = (member for member in read_processes(hall.home) if member.name == "runner")
    workers = psutil.Process(runner.pid).children()
    for worker in workers:
        try:
            worker.send_signal(number)
        except psutil.NoSuchProcess:
            continue
    return workers


async def test_a_build_that_deletes_its_entry_is_the_bots_fault(client):
    manifest = b'build = "rm -r src"\nentry = "src/bot.py"\n'
    await submit_files(client, DOMINOES, {"parlour.toml": manifest, "src/bot.py": BOT})
    tried = await verdict_of(client)
    assert (tried.state, tried.is_halls_fault) == ("failed", False), tried.verdict
    assert "src/bot.py" in tried.verdict


async def test_a_worker_that_keeps_dying_is_the_halls_fault_and_costs_no_time(own_hall, client):
    await submit_files(client, DOMINOES, {"bot.py": SLOW_BOT})
    waiting = asyncio.create_task(verdict_of(client))
    while not waiting.done():
        signal_workers(own_hall, signal.SIGKILL)
        await asyncio.sleep(0.1)
    tried = waiting.result()
    assert (tried.state, HALLS_FAULT in tried.verdict) == ("failed", True)
    again = await accepted(client)
    assert (again.submitted, again.is_halls_fault) == (tried.submitted, False)


async def test_a_frozen_worker_is_replaced(own_hall, client):
    await submit_files(client, DOMINOES, {"bot.py": SLOW_BOT})
    await asyncio.sleep(2)
    assert signal_workers(own_hall, signal.SIGSTOP)
    assert (await verdict_of(client)).state == "accepted"


async def test_a_runner_that_cannot_write_its_files_says_so(own_hall, client):
    folder = own_hall.home.path / "run/runner.bots"
    if folder.exists():
        folder.rename(own_hall.shell.folder / "bots")
    folder.write_text("a file where the folder should be")
    await submit_files(client, DOMINOES, {"bot.py": BOT})
    try:
        assert HALLS_FAULT in (await verdict_of(client)).verdict
    finally:
        folder.unlink()
    await accepted(client)
