"""The teacher's guide, as a teacher and three students follow it."""

import csv
import gzip
import io
import re
import zlib
from base64 import b64decode

import aiohttp
import msgspec
import pytest

from parlour import ParlourError
from parlour.client import Client
from parlour.messages import Reply, accounts, arena, courses, results, submissions, tables
from parlour.messages.marks import GetMarks
from parlour.messages.operations import GetStatus
from tests.support import guides
from tests.support.shell import EXAMPLES, wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(1800)]

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),final (8),Current Score
"    Points Possible",,,,,20.00,100.00,(read only)
"Okonkwo, Chidi",7101,S7001,cok,A,12,,
"Lindqvist, Åsa",7102,S7002,ali,A,15,,
"Student, Test",7999,,0f0f,A,,,
"""
LATE = '"Fenn, Ida",7103,S7003,ife,B,,,\n"Fenn, Ida",7104,S7004,ife2,B,,,\n'
GOOD = """
    from parlour import find_game
    from parlour._house.bots import house_bots
    play = house_bots(find_game("dominoes"))["heuristic"]
"""
LIMITS = "[limits]\nhouse_bots = true\n"
# It passes its trial, and fails under the tournament's longer clock.
CRASHES_LATER = """
    def play(turn):
        assert turn.time_left < 50, "a private word"
        return turn.default
"""


def urls(shell):
    sheet = csv.DictReader(io.StringIO((shell.folder / "credentials.csv").read_text("utf-8-sig")))
    return {row["Name"]: row["URL"] for row in sheet}


def filled(shell):
    sheet = csv.DictReader(io.StringIO((shell.folder / "marked.csv").read_text("utf-8")))
    return {row["ID"]: row["final (8)"] for row in sheet}


async def test_from_a_canvas_export_to_a_filled_gradebook(hall):
    shell, commands = hall.shell, guides.steps_of("teacher")

    def follow(count):
        return [guides.follow(shell, commands.pop(0)) for _ in range(count)][-1]

    def submit(source, *words, status=0):
        shell.run(
            "submit", shell.write("bot.py", source), "--game", "dominoes", *words, status=status
        )

    shell.write("class.csv", CANVAS)
    shell.write("class.toml", (EXAMPLES / "class.toml").read_text().replace("1000", "400") + LIMITS)
    follow(5)
    assert list(urls(shell)) == ["Chidi Okonkwo", "Åsa Lindqvist"]
    submit(CRASHES_LATER, "--url", urls(shell)["Åsa Lindqvist"])
    shell.write("class.csv", CANVAS + LATE)
    new_url = follow(3).stdout.strip()
    follow(1)
    assert "refus" in shell.refusal("submissions", "log", "--url", urls(shell)["Chidi Okonkwo"])
    submit(GOOD, "--url", new_url)
    submit("import no_such_module", "--url", urls(shell)["Ida Fenn 2"], status=1)
    shell.run("submissions", "terms", "--game", "dominoes", "--deadline", "now")

    shell.write("class.toml", (shell.folder / "class.toml").read_text() + "[time]\nmove = 100\n")
    shell.run("submissions", "terms", "class.toml")
    follow(3)
    [marks] = shell.json_lines("tournament", "grades", "final")
    assert {it["name"]: it["participation"] for it in marks} == {
        "Chidi Okonkwo": "played",
        "Åsa Lindqvist": "failed",
        "Ida Fenn": "pending",
        "Ida Fenn 2": "failed",
    }
    first = filled(shell)
    assert [first[row] for row in ("7101", "7102", "7103", "7104")] == ["80", "0", "", "0"]
    assert "Essay" not in (shell.folder / "marked.csv").read_text("utf-8")
    game, *faults = shell.json_lines("records", "list", "--player", "åsa lindqvist", "--ejected")
    assert len(faults) == 399
    await reaches_nothing_private(hall, new_url, marks[0]["tournament"], is_open=False)

    shell.run("privacy", "--results", "open")
    await reaches_nothing_private(hall, new_url, marks[0]["tournament"], is_open=True)
    submit(GOOD + "    # 2\n", "--student", "Åsa Lindqvist")
    assert "Åsa Lindqvist: from 0 to 80" in follow(5).stderr
    follow(1)
    assert (commands, filled(shell)) == ([], first | {"7102": "80", "7104": "EX"})
    assert "wrong file" in shell.run("tournament", "standings", "final").stdout
    [before] = shell.json_lines("tournament", "standings", "final", "--first")
    assert [it["forfeits"] for it in before["rows"] if it["name"] == "Åsa Lindqvist"] == [
        {"crash": 400}
    ]
    assert (
        "399 deals" in shell.run("tournament", "void", "final", game["id"], "--reason", "x").stdout
    )
    game = faults[-1]
    assert "a private word" in shell.run("replay", game["id"]).stdout
    shell.run("tournament", "grades", "final", "--pages", "pages")
    assert len(list(shell.folder.glob("pages/*.html"))) == 4

    shell.run("account", "erase", "S7002", typed="n\n", status=1)
    shell.run("account", "erase", "S7002", typed="y\n")
    assert "Lindqvist" not in shell.run("tournament", "standings", "final").stdout
    wait_for(lambda: not re.search(b"(?i)Lindqvist|S7002|private word", everything_stored(hall)))
    assert "no finished game" in shell.refusal("records", "export", game["id"])


def everything_stored(hall):
    redis, found = hall.redis, []
    reads = {b"hash": redis.hgetall, b"set": redis.smembers, b"string": redis.get}
    reads |= {
        b"list": lambda it: redis.lrange(it, 0, -1),
        b"zset": lambda it: redis.zrange(it, 0, -1),
    }
    for key in redis.scan_iter():
        value = reads.get(redis.type(key), str)(key)
        if key in (b"records", b"files") or key.startswith(b"blocks:"):
            value = [(name, inflated(it)) for name, it in value.items()]
        found.append(repr((key, value)).encode())
    with hall.database as database:
        found += (first + inflated(second) for first, second in database.stream())
    return b"".join(found)


def inflated(stored):
    return zlib.decompress(stored) if stored.startswith(b"x") else stored


async def reaches_nothing_private(hall, url, tournament, *, is_open):
    """Chidi asks for all there is, by message and by address."""
    other = "Åsa Lindqvist"
    games = [f"{tournament}-{deal}-{table}" for deal in range(1, 7) for table in range(1, 5)]
    questions = {
        "tables": [
            accounts.ListAccounts(),
            accounts.SetPassword(name=other, password="x" * 16),
            accounts.EraseAccount(name=other),
            accounts.SetPrivacy(privacy=accounts.Privacy()),
            GetStatus(),
            results.ListRecords(),
            results.GetLeaderboard(game="dominoes"),
            *(tables.GetRecord(game_id=it) for it in games),
        ],
        "arena": [
            arena.ListTournaments(),
            arena.GetStandings(tournament=tournament),
            GetMarks(tournament=tournament),
            arena.ListGameRows(tournament=tournament),
            arena.ListTournamentGames(tournament=tournament),
            arena.VoidGame(tournament=tournament, game_id=games[0], reason="x"),
        ],
        "runner": [
            submissions.ListHandIns(game="dominoes"),
            submissions.GetHandIns(game="dominoes", owner=other),
            submissions.DownloadPart(game="dominoes", version=1, owner=other),
            submissions.ListLogs(owner=other),
            submissions.GetLadder(game="dominoes"),
            submissions.GetHistory(game="dominoes"),
            submissions.OverrideMark(override=submissions.Override(mark=100, reason="x")),
            submissions.ExtendDeadline(deadline=None),
            submissions.SetHandInTime(version=1, time=None),
            courses.GetClass(),
            courses.ChangeCourse(shows_names=True),
            *(submissions.GetLog(game_id=it, owner=other) for it in games),
        ],
    }
    answers = []
    async with Client(url) as client:
        for service, requests in questions.items():
            for request in requests:
                try:
                    answers.append(await client.request(request, Reply, to=service))
                except ParlourError as error:
                    assert error.code in ("forbidden", "unknown-record")  # noqa: PT017
    open_to_all = {
        "TournamentsListed",
        "RecordsListed",
        "RecordFound",
        "MarksFound",
        "TournamentGamesListed",
    }
    opened = {"StatsFound", "StandingsFound", "LadderFound"} if is_open else set()
    assert {type(it).__name__ for it in answers} == open_to_all | opened | {"LogFound"}  # his own
    records = [it.record for it in answers if isinstance(it, tables.RecordFound)]
    assert all(client.name in it.players for it in records) != is_open
    assert [[mark.name for mark in it.marks] for it in answers if hasattr(it, "marks")] == [
        [client.name]
    ]
    seen = msgspec.json.encode(answers).decode()
    jar = aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(hall.home.web_url(), cookie_jar=jar) as browser:
        assert (await browser.get(f"/games/{games[0]}.jsonl")).status == 403
        await browser.post("/session", json={"password": url})
        assert (await browser.get(f"/marks/{tournament}")).status == 200
        for path in ("/operator", "/operator/dominoes", f"/operator/marks/{tournament}.csv"):
            assert (await browser.get(path)).status == 403
        pages = (
            "/submissions/dominoes",
            "/submissions/dominoes/1.zip",
            f"/marks/{tournament}",
            "/logs/trial-dominoes-1",
        )
        for path in pages:
            assert (await browser.get(path, params={"student": other})).status in (403, 404)
        for path in (
            *(f"/games/{it}.jsonl" for it in games),
            *(f"/games/{it}" for it in games[:4]),
        ):
            seen += (text := await (await browser.get(path, params={"student": other})).text())
            for data in re.findall(r'octet-stream">([^<]+)', text):
                seen += gzip.decompress(b64decode(data)).decode()
    assert not re.search(r"private word|Lindqvist|Fenn|S700\d|has_failed\":true", seen)
