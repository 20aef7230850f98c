"""A hand-in is never lost on its way in, and its time is when it reached the hall."""

import asyncio
import random
import signal
from contextlib import AsyncExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest

from parlour import ParlourError
from parlour._bots.files import write_zip
from parlour._remote.submitting import await_trial, download_zip, hand_ins_of, submit_files
from parlour.client import Client
from parlour.messages import Done, submissions
from parlour.messages.submissions import RUNNER, HandInsFound, Submit, UploadPart
from tests.support.course import DOMINOES
from tests.support.uploading import BOT, set_terms, signed_in, upload

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]


@pytest.fixture
async def hall(own_hall):
    own_hall.wait_until_ready()
    await set_terms(own_hall)
    yield own_hall
    own_hall.shell.end_background()


@contextmanager
def frozen(hall, *names):
    for name in names:
        hall.signal(name, signal.SIGSTOP)
    try:
        yield
    finally:
        for name in names:
            hall.signal(name, signal.SIGCONT)


async def deadline_in(hall, seconds):
    deadline = datetime.now(UTC) + timedelta(seconds=seconds)
    await set_terms(hall, deadline=deadline)
    return deadline


async def wait_past(deadline):
    await asyncio.sleep((deadline - datetime.now(UTC)).total_seconds() + 0.5)


async def versions_of(url):
    async with Client(url) as client:
        return (await hand_ins_of(client, DOMINOES)).versions


async def test_a_slow_upload_is_kept(hall):
    (_, url), finish = await hall.account(), asyncio.Event()
    async with signed_in(hall, url) as browser:
        asyncio.get_running_loop().call_later(15, finish.set)
        status, page = await upload(browser, finish=finish)
    assert (status, len(await versions_of(url))) == (200, 1), page


async def test_slow_uploads_hold_up_nobody_and_count_from_their_last_byte(hall):
    urls, finish = [(await hall.account())[1] for _ in range(9)], asyncio.Event()
    async with AsyncExitStack() as stack:
        *slow, quick = [await stack.enter_async_context(signed_in(hall, url)) for url in urls]
        late = asyncio.gather(*(upload(browser, finish=finish) for browser in slow))
        await asyncio.sleep(1)
        deadline = await deadline_in(hall, 4)
        in_time = asyncio.create_task(upload(quick))
        await wait_past(deadline)
        finish.set()
        assert (await in_time)[0] == 200
        assert all("the deadline was" in page for _, page in await late)
    [version] = await versions_of(urls[-1])
    assert version.submitted < deadline


async def test_an_account_has_only_a_few_uploads_under_way_in_the_browser(hall):
    (_, url), finish = await hall.account(), asyncio.Event()
    async with signed_in(hall, url) as browser:
        uploads = [asyncio.create_task(upload(browser, finish=finish)) for _ in range(5)]
        [refused], _ = await asyncio.wait(uploads, timeout=20, return_when=asyncio.FIRST_COMPLETED)
        assert refused.result()[0] == 429
        finish.set()
        await asyncio.gather(*uploads)
    assert len(await versions_of(url)) == 4


@pytest.mark.parametrize("away", ["runner", "tables"])
async def test_submit_is_in_time_while_a_service_is_away(hall, away):
    _, url = await hall.account()
    (hall.shell.folder / "bot.py").write_bytes(BOT)
    deadline = await deadline_in(hall, 10)
    with frozen(hall, away):
        command = hall.shell.start("submit", "bot.py", "--game", "dominoes", "--url", url)
        await wait_past(deadline)
    hall.signal(away)
    assert "accepted" in command.communicate()[0]
    [version] = await versions_of(url)
    assert version.submitted < deadline


async def test_an_upload_in_the_browser_is_in_time_while_no_service_can_take_it(hall):
    _, url = await hall.account()
    async with signed_in(hall, url) as browser:
        deadline = await deadline_in(hall, 3)
        with frozen(hall, "runner", "tables"):
            sending = asyncio.create_task(upload(browser))
            await wait_past(deadline)
        status, page = await sending
    assert status == 200, page
    [version] = await versions_of(url)
    assert version.submitted < deadline


async def test_the_browser_is_told_that_a_hand_in_is_safe_while_the_runner_is_away(hall):
    _, url = await hall.account()
    async with signed_in(hall, url) as browser:
        with frozen(hall, "runner"):
            status, page = await upload(browser)
    assert (status, "stored your hand-in as version 1" in page) == (200, True)
    async with Client(url) as client:
        assert (await await_trial(client, DOMINOES, 1)).hand_ins.active == 1


async def test_a_student_can_neither_state_a_time_nor_keep_one_for_other_contents(hall):
    (_, url), data = await hall.account(), write_zip({"bot.py": BOT})
    first, second = (UploadPart(upload=name, number=0, data=data) for name in "ab")
    deadline = await deadline_in(hall, 3)
    async with Client(url) as client:
        for part in (first, second):
            await client.request(part, Done, to=RUNNER)
        await wait_past(deadline)
        arrival = submissions.UploadArrived(
            upload="a", sha256=sha256(data).hexdigest(), arrived=deadline - timedelta(hours=1)
        )
        with pytest.raises(ParlourError, match="only the hall's gateway"):
            await client.request(arrival, Done, to=submissions.HAND_INS)
        changed = UploadPart(upload="b", number=0, data=write_zip({"bot.py": BOT + b"# better"}))
        await client.request(changed, Done, to=submissions.HAND_INS)
        for name in "ab":
            order = Submit(game="dominoes", upload=name, parts=1)
            with pytest.raises(ParlourError, match="the deadline was"):
                await client.request(order, HandInsFound, to=submissions.HAND_INS)
    assert await versions_of(url) == []


async def test_uploads_by_one_account_at_once_are_all_kept(hall):
    names = [(await hall.account())[0] for _ in range(3)]
    files = {
        name: {"bot.py": BOT, "data": random.Random(name).randbytes(1 << 20)} for name in names
    }
    async with Client(hall.url) as operator:
        sendings = (
            submit_files(operator, DOMINOES, files[name], {"owner": name}) for name in names
        )
        assert await asyncio.gather(*sendings) == [1, 1, 1]
        for name in names:
            assert await download_zip(operator, DOMINOES, 1, name) == write_zip(files[name])
