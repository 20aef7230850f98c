"""A client of the first release, installed from the repository's history, on today's hall."""

import json
import subprocess
import sys

import pytest

from tests.support.shell import EXAMPLES, ROOT, Shell

FIRST_RELEASE = "6742b5b"


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_a_client_of_the_first_release_plays_on_this_hall(hall, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    install = [tmp_path / "venv/bin/pip", "install", "-q", f"git+{ROOT.as_uri()}@{FIRST_RELEASE}"]
    subprocess.run(install, check=True)
    old = Shell(tmp_path, tmp_path / "home", tmp_path / "venv/bin/parlour")
    name, old.environment["PARLOUR_URL"] = await hall.account()
    for game, bots in {"dominoes": 3, "tarot": 3, "holdem": 5, "carcassonne": 1}.items():
        table = old.run("table", "create", game, *["--bot", "random"] * bots).stdout.strip()
        old.run("bot", "run", EXAMPLES / "counting.py", "--table", table)
    example = [
        tmp_path / "venv/bin/python",
        EXAMPLES / "table_client.py",
        old.environment["PARLOUR_URL"],
    ]
    subprocess.run(example, check=True)
    exported = old.run("records", "export").stdout
    assert [json.loads(line)["ejections"] for line in exported.splitlines()] == [[]] * 5
    assert old.run("verify", old.write("games.jsonl", exported)).stdout.count("verified") == 5
    assert name in old.run("leaderboard", "tarot").stdout
