"""What any release stored or said is still understood, whole."""

import json
from base64 import b64decode
from itertools import product
from pathlib import Path

import msgspec
import pytest

from parlour import read_records, verify
from parlour._protocol import wire
from parlour._protocol.credentials import account_url
from parlour.messages.catalogue import Command, Notice
from tests.samples.player import NAME, PASSWORD, Transcriber
from tests.support.hall import Hall
from tests.support.shell import wait_for

GAMES = {"carcassonne", "dominoes", "guillotine", "holdem", "tarot"}
FOLDERS = sorted(Path(__file__).parent.glob("format-*"))

every_format = pytest.mark.parametrize("folder", FOLDERS, ids=[it.name for it in FOLDERS])


def holds(new, old):
    """Whether `new` has all that `old` has."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@every_format
def test_a_record_of_each_game_verifies_and_loses_nothing(folder):
    lines = (folder / "records.jsonl").read_text("utf-8").splitlines()
    records = list(read_records(folder / "records.jsonl"))
    assert {record.game for record in records} >= GAMES
    for record, line in zip(records, lines, strict=True):
        verify(record)
        assert holds(json.loads(record.to_json()), json.loads(line))


@every_format
def test_every_message_of_the_transcript_is_still_read_and_written_alike(folder):
    kinds = set()
    for line in (folder / "wire.jsonl").read_text("utf-8").splitlines():
        [(direction, text)] = json.loads(line).items()
        for item in wire.unpack_body(text.encode()):
            message = msgspec.json.decode(item, type=Command if direction == "sent" else Notice)
            kinds.add(type(message).__name__)
            if direction == "received":
                assert holds(json.loads(wire.encode_json(message)), json.loads(bytes(item)))
    assert kinds >= {"CreateTable", "TableFound", "YourTurn", "Play", "GameEnded"}


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    ("folder", "database"),
    [
        pytest.param(*case, id=f"{case[0].name}-{case[1]}", marks=[pytest.mark.long] * (at > 0))
        for at, case in enumerate(product(FOLDERS, ["postgresql", "sqlite"]))
    ],
)
def test_a_stored_hall_opens_and_its_games_play_on(folder, database, tmp_path, request):
    hall = Hall(tmp_path, postgres=database != "sqlite" and request.getfixturevalue("postgres"))
    hall.shell.run("restore", folder / "hall.backup")
    with hall:
        shell, player = hall.shell, Transcriber(account_url(hall.url, NAME, PASSWORD))
        stored = set((folder / "records.jsonl").read_text("utf-8").splitlines())
        assert stored <= set(shell.run("records", "export").stdout.splitlines())
        assert NAME in shell.run("leaderboard", "tarot").stdout
        assert "heuristic" in shell.run("tournament", "standings", "sample", "--stack").stdout
        tables = player.request({"type": "list_tables", "state": "playing"})["tables"]
        assert {table["game"] for table in tables} >= GAMES
        player.play_all({table["game_id"] for table in tables})
        exported = shell.run("records", "export", *(it["game_id"] for it in tables)).stdout
        assert exported.count('"ejections":[]') == len(tables)
        shell.run("verify", shell.write("resumed.jsonl", exported))
        if folder != FOLDERS[0]:
            part = {"type": "download_part", "game": "dominoes", "version": 1, "number": 0}
            found = player.request(part, "runner")
            assert b64decode(found.get("data", "")).startswith(b"PK"), found
        wait_for(lambda: not hall.redis.exists("records"))
        assert stored <= set(shell.run("records", "export").stdout.splitlines())
