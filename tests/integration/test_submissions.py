"""Hand-ins, on the hall that the tests share."""

import asyncio
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from parlour import ParlourError
from parlour._remote.submitting import await_trial, download_zip, hand_ins_of, submit_files
from parlour.client import Client
from parlour.messages.arena import ARENA, GetTournament, TournamentFound
from parlour.messages.submissions import (
    RUNNER,
    ActivateSubmission,
    Assignment,
    AssignmentFound,
    ExtendDeadline,
    GetLog,
    HandInsFound,
    ListLogs,
    LogFound,
    LogsListed,
    SetAssignment,
)
from parlour.messages.tables import GetRecord, RecordFound, TimeControl
from parlour.verification import verify
from tests.support.bots import SOURCES
from tests.support.course import DOMINOES
from tests.support.shell import wait_for

TERMS = {"game": "dominoes", "options": {"deals": 1}, "time": TimeControl(move=60)}
TALKER = b"def play(turn):\n    print('I hold', turn.view.hand)\n    return turn.default"


async def assign(hall, **changes):
    async with Client(hall.url) as operator:
        order = SetAssignment(assignment=Assignment(**TERMS, **changes))
        await operator.request(order, AssignmentFound, to=RUNNER)


@pytest.fixture
async def hall(hall):
    await assign(hall)
    yield hall
    await assign(hall)


async def student(hall, source=TALKER):
    name, url = await hall.account("student")
    async with Client(url) as client:
        await await_trial(
            client, DOMINOES, await submit_files(client, DOMINOES, {"bot.py": source})
        )
    return name, url


async def refusal(awaitable):
    with pytest.raises(ParlourError) as caught:
        await awaitable
    return caught.value.code


async def test_a_failed_version_is_explained_and_leaves_the_last_good_one_active(hall):
    shell, own = hall.shell, ("--game", "Dominoes", "--url", (await hall.account())[1])
    assert "accepted" in shell.run("submit", shell.write("a.c", SOURCES["bot.c"]), *own).stdout
    [line] = shell.run(
        "submit", shell.write("b.py", "def play(:"), *own, status=1
    ).stdout.splitlines()
    assert ("SyntaxError" in line, "Version 1 stays active" in line) == (True, True)
    [listed] = shell.json_lines("submissions", "list", *own)
    assert (listed["active"], [it["state"] for it in listed["versions"]]) == (
        1,
        ["accepted", "failed"],
    )
    assert "has not passed" in shell.refusal("submissions", "activate", 2, *own)
    shell.run("submissions", "download", *own)
    assert zipfile.ZipFile(shell.folder / "dominoes-1.zip").namelist() == ["a.c"]


async def test_the_deadline_binds_all_but_the_one_whose_deadline_is_extended(hall):
    (name, url), now = await student(hall), datetime.now(UTC)
    await assign(hall, deadline=now)
    async with Client(url) as client, Client(hall.url) as operator:
        again = ActivateSubmission(game="dominoes", version=1)
        assert await refusal(submit_files(client, DOMINOES, {"a.py": b""})) == "past-deadline"
        assert await refusal(client.request(again, HandInsFound, to=RUNNER)) == "past-deadline"
        extension = ExtendDeadline(game="dominoes", owner=name, deadline=now + timedelta(hours=1))
        assert await refusal(client.request(extension, HandInsFound, to=RUNNER)) == "forbidden"
        await operator.request(extension, HandInsFound, to=RUNNER)
        assert await submit_files(client, DOMINOES, {"a.py": b""}) == 2


async def test_hand_ins_have_limits_and_are_their_owners_alone(hall):
    (other, _), (_, url) = await hall.account(), await hall.account()
    async with Client(url) as client:
        for files, code in (
            ({"../a.py": b""}, "bad-bot"),
            ({"a.py": bytes(33 << 20)}, "too-large"),
            ({f"{n}.txt": b"" for n in range(501)}, "too-large"),
        ):
            assert await refusal(submit_files(client, DOMINOES, files)) == code
        assert await refusal(hand_ins_of(client, DOMINOES, other)) == "forbidden"
        assert await refusal(download_zip(client, DOMINOES, 1, other)) == "forbidden"
        assert (
            await refusal(submit_files(client, DOMINOES, {"a": b""}, {"owner": other}))
            == "forbidden"
        )
        for _ in range(20):
            await submit_files(client, DOMINOES, {"notes.txt": b""})
        assert await refusal(submit_files(client, DOMINOES, {"notes.txt": b""})) == "too-fast"


async def test_submissions_play_beside_a_connected_bot_and_a_log_is_closed_with_its_record(hall):
    (ann, ann_url), (bob, bob_url) = await student(hall), await hall.account("bob")
    shell, entrants = hall.shell, f'entrants = ["{ann}", "connected:{bob}"]'
    terms = 'game = "dominoes"', "deals = 1", "options.deals = 1", "time.move = 60", "wait = 100"
    shell.write(
        "cup.toml",
        "\n".join(
            [
                *terms,
                'method = "rotation"',
                "at_once = 1",
                "submissions = true",
                entrants,
                f'name = "{ann}"',
            ]
        ),
    )
    gated = """
        import os, time
        games = 0
        class Bot:
            def __init__(self):
                global games
                games += 1
                while games > 1 and not os.path.exists("open"):
                    time.sleep(0.02)
            def play(self, turn):
                return turn.default
    """
    shell.start("bot", "run", shell.write("gated.py", gated), "--url", bob_url)
    running = shell.start("tournament", "run", "cup.toml", "--stack")
    async with Client(ann_url) as client, Client(hall.url) as operator:
        while not (
            games := (await operator.request(ListLogs(owner=ann), LogsListed, to=RUNNER)).games
        ):
            assert running.poll() is None, running.communicate()[0]
            await asyncio.sleep(0.1)
        log, status = (
            GetLog(game_id=games[0].game_id),
            GetTournament(tournament=games[0].game_id[:8]),
        )
        assert await refusal(client.request(log, LogFound, to=RUNNER)) == "unknown-record"
        assert (await client.request(ListLogs(), LogsListed, to=RUNNER)).games == []
        shell.write("open", "")
        output = running.communicate()[0]
        assert (running.returncode, "Forfeits" in output) == (0, False), output
        assert (await client.request(status, TournamentFound, to=ARENA)).tournament.played == 4
        assert "I hold" in (await client.request(log, LogFound, to=RUNNER)).text
        verify((await operator.request(GetRecord(game_id=log.game_id), RecordFound)).record)
    async with Client(bob_url) as rival:
        theirs = GetLog(game_id=log.game_id, owner=ann)
        assert await refusal(rival.request(theirs, LogFound, to=RUNNER)) == "forbidden"


@pytest.mark.long
async def test_the_ladder_plays_a_new_version_at_once(hall):
    _, url = await student(hall)
    await assign(hall, ladder=True)
    async with Client(url) as client, asyncio.timeout(120):
        for version in (1, 2):
            while all(
                it.version != version for it in (await hand_ins_of(client, DOMINOES)).ratings
            ):
                await asyncio.sleep(0.1)
            await submit_files(client, DOMINOES, {"bot.py": TALKER})
    [ladder] = hall.shell.json_lines("submissions", "ladder", "--game", "dominoes", "--url", url)
    assert client.name in ladder


async def test_a_newer_bot_takes_over_and_the_older_is_told(hall):
    _, url = await hall.account()
    old = hall.shell.start("bot", "run", "random", "--url", url)
    assert "Connected" in old.stdout.readline()
    new = hall.shell.start("bot", "run", "heuristic", "--url", url)
    wait_for(lambda: old.poll() is not None)
    assert ("taken over" in old.stdout.read(), new.poll()) == (True, None)
