"""Accounts share the runner's cores. These tests assert the order of verdicts, and no times."""

import asyncio
import signal

import pytest

from parlour._remote.submitting import await_trial, hand_ins_of, submit_files
from parlour._store.stored_jobs import CLAIMS
from parlour.client import Client
from parlour_course.hand_ins.trial_queue import COSTS
from parlour_runner.slot import MAX_CACHE_BYTES
from tests.support.course import DOMINOES, built_by, hall_on_cores
from tests.support.shell import wait_for
from tests.support.uploading import BOT, set_terms, signed_in

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]

GAME = "--game", "dominoes"


@pytest.fixture(scope="module")
def own_hall(tmp_path_factory):
    """With one core, the verdicts come in the order in which the trials are begun."""
    with hall_on_cores(tmp_path_factory.mktemp("night"), 1) as hall:
        yield hall


@pytest.fixture
async def hall(own_hall):
    own_hall.wait_until_ready()
    await set_terms(own_hall)
    yield own_hall
    own_hall.shell.end_background()


async def states(client):
    return [version.state for version in (await hand_ins_of(client, DOMINOES)).versions]


async def verdict(client, version):
    return (await await_trial(client, DOMINOES, version)).hand_ins.versions[version - 1].state


def wait_until_busy(hall):
    wait_for(lambda: hall.redis.hlen(CLAIMS))


async def test_slow_builds_keep_nobody_else_waiting_and_get_their_verdicts_in_the_end(hall):
    (name, slow_url), (_, quick_url) = await hall.account(), await hall.account()
    async with Client(slow_url) as slow, Client(quick_url) as quick:
        for number in range(3):
            await submit_files(slow, DOMINOES, built_by("sleep 15", f"{name} {number}"))
        wait_until_busy(hall)
        await submit_files(quick, DOMINOES, {"bot.py": BOT})
        assert await verdict(quick, 1) == "accepted"
        assert await states(slow) == ["waiting"] * 3
        assert [await verdict(slow, version) for version in (3, 2, 1)] == ["accepted"] * 3
        assert (await hand_ins_of(slow, DOMINOES)).active == 3


async def test_the_newest_version_is_tried_first(hall):
    name, url = await hall.account()
    async with Client(url) as client:
        hall.signal("runner", signal.SIGSTOP)
        try:
            for number in range(3):
                await submit_files(client, DOMINOES, built_by("sleep 3", f"{name} {number}"))
        finally:
            hall.signal("runner", signal.SIGCONT)
        tried = []
        while len(tried) < 3:
            found = enumerate(await states(client), 1)
            tried += [at for at, state in found if state != "waiting" and at not in tried]
            await asyncio.sleep(0.1)
    assert tried == [3, 2, 1]


async def test_the_page_and_the_commands_show_a_waiting_student_their_place(hall):
    name, url = await hall.account()
    (hall.shell.folder / "bot.py").write_bytes(BOT)
    place = "It waits for its trial, with 1 other ahead of it."
    async with Client(url) as client, signed_in(hall, url) as browser:
        await submit_files(client, DOMINOES, built_by("sleep 30", name))
        wait_until_busy(hall)
        assert (await hand_ins_of(client, DOMINOES)).trials_ahead == 0
        command = hall.shell.start("submit", "bot.py", *GAME, "--url", url)
        assert (
            await asyncio.to_thread(command.stdout.readline) == f"Version 2 is handed in. {place}\n"
        )
        page = await (await browser.get("/submissions/dominoes")).text()
    assert "Waiting for its trial, with 1 ahead of it" in page
    assert place in hall.shell.run("submissions", "list", *GAME, "--url", url).stdout
    assert "Version 2 is accepted" in command.communicate()[0]


async def test_the_cache_is_bounded_while_the_runner_has_work(hall):
    name, url = await hall.account()
    cache = hall.home.path / "run/runner.bots"
    bots = [built_by("true", f"{name} {at}") | {"data": bytes(12 << 20)} for at in range(6)]
    async with Client(url) as client:
        # The first four come again, after their builds have been deleted.
        for files in [*bots, *reversed(bots[:4])]:
            assert await verdict(client, await submit_files(client, DOMINOES, files)) == "accepted"
            size = sum(path.stat().st_size for path in cache.rglob("*"))
            assert 12 << 20 < size <= MAX_CACHE_BYTES


async def test_what_an_erased_account_has_cost_is_forgotten(hall):
    name, url = await hall.account()
    async with Client(url) as client:
        await verdict(client, await submit_files(client, DOMINOES, {"bot.py": BOT}))
    assert hall.redis.hexists(COSTS, name)
    hall.shell.run("account", "erase", name, typed="y\n")
    wait_for(lambda: not hall.redis.hexists(COSTS, name))
