"""A client and a home of the first release, which is installed from the repository's history."""

import asyncio
import json
import subprocess

import pytest
from yarl import URL

from parlour.messages.tables import CreateTable, TimeControl
from tests.support.hall import Hall
from tests.support.releases import FIRST_RELEASE, install_release
from tests.support.shell import EXAMPLES, Shell, wait_for


@pytest.fixture(scope="module")
def old_program(tmp_path_factory):
    return install_release(FIRST_RELEASE, tmp_path_factory.mktemp("old")) / "parlour"


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_a_client_of_the_first_release_plays_on_this_hall(hall, old_program, tmp_path):
    old = Shell(tmp_path, tmp_path / "home", old_program)
    name, old.environment["PARLOUR_URL"] = await hall.account()
    for game, bots in {"dominoes": 3, "tarot": 3, "holdem": 5, "carcassonne": 1}.items():
        table = old.run("table", "create", game, *["--bot", "random"] * bots).stdout.strip()
        old.run("bot", "run", EXAMPLES / "counting.py", "--table", table)
    example = [
        old_program.with_name("python"),
        EXAMPLES / "table_client.py",
        old.environment["PARLOUR_URL"],
    ]
    subprocess.run(example, check=True)
    exported = old.run("records", "export").stdout
    assert [json.loads(line)["ejections"] for line in exported.splitlines()] == [[]] * 5
    games = old.write("games.jsonl", exported)
    assert hall.shell.run("verify", tmp_path / games).stdout.count("verified") == 5
    assert name in old.run("leaderboard", "tarot").stdout


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_home_of_the_first_release_opens_with_its_games_in_play(old_program, tmp_path):
    hall = Hall(tmp_path)
    old, shell = Shell(tmp_path, hall.home.path, old_program), hall.shell
    try:
        old.run("up")
        old.run(
            "play", "dominoes", "--stack", "--games", 500, "--option", "deals=1", "--parallel", 50
        )
        url = old.run("account", "add", "ann").stdout.strip()
        seats, time = ["ann", *["parlour.random"] * 3], TimeControl(move=600)
        table = asyncio.run(
            hall.ask(CreateTable(game="tarot", players=4, seats=seats, time=time))
        ).table
        records = old.run("records", "export").stdout
        old.run("down")
        shell.start("up")
        wait_for((hall.home.path / "database/hall.sqlite").exists)
        hall.signal("tables")
        with hall:
            wait_for(lambda: not hall.redis.exists("records"))
            assert shell.run("records", "export").stdout == records
            assert table.id in shell.run("table", "list", "--game", "tarot").stdout
            url = URL(url).with_port(hall.ports.broker)
            shell.run("bot", "run", EXAMPLES / "counting.py", "--table", table.id, "--url", url)
            assert asyncio.run(hall.record(table.id)).ejections == []
            assert hall.redis.get("format") == b"3"
    finally:
        shell.run("down")
