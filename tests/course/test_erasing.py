"""`account erase` leaves nothing of a student in the hall's home or in the cache."""

import asyncio
import io
import os
import re
import sqlite3
import subprocess
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

from parlour._remote.submitting import await_trial, hand_ins_of, submit_files
from parlour.client import Client
from tests.support.course import DOMINOES
from tests.support.hall import Hall
from tests.support.shell import wait_for
from tests.support.uploading import BOT, set_terms, signed_in, upload

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]

SOURCE = b"# my secret plan\nprint('my secret plan')\n" + BOT
CUP = """
    game = "dominoes"
    entrants = ["*"]
    submissions = true
    deals = 1
    options.deals = 1
    time.move = 60
"""
TRACES = re.compile(rb"(?i)Quillfeather|S7002|secret plan|secret-file")


def files_with_traces(*folders):
    found = []
    # Unlike rglob, os.walk passes over a folder that is deleted under it.
    walks = [step for folder in folders for step in os.walk(folder)]
    for path in (Path(top, name) for top, inner, files in walks for name in inner + files):
        with suppress(FileNotFoundError):  # the hall is at work
            contents = path.read_bytes() if path.is_file() else b""
            if path.suffix == ".zip":
                archive = zipfile.ZipFile(io.BytesIO(contents))
                contents += b"".join(map(archive.read, archive.namelist()))
            if TRACES.search(contents + path.name.encode()):
                found.append(str(path))
    return found


async def test_nothing_of_an_erased_student_is_left_in_any_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_CACHE", str(cache := tmp_path / "cache"))
    with Hall(tmp_path) as hall:
        shell, home = hall.shell, hall.home.path
        shell.write("class.csv", "Name,Student ID\nZoë Quillfeather,S7002\n")
        url = shell.run("account", "add", "--from", "class.csv").stdout.split(",")[7]
        other_name, other_url = await hall.account()
        shell.run("course", "join", other_name)
        await set_terms(hall, ladder=True)  # so that the runner never rests
        async with signed_in(hall, url) as browser:
            await upload(browser, SOURCE)
        async with Client(url) as client, Client(other_url) as other:
            await submit_files(other, DOMINOES, {"bot.py": BOT})
            files = {"bot.py": SOURCE, "secret-file.txt": b"", "parlour.toml": b'build = "true"'}
            await await_trial(client, DOMINOES, await submit_files(client, DOMINOES, files))
            while not (await hand_ins_of(client, DOMINOES)).ratings:
                await asyncio.sleep(0.1)
            shell.run("tournament", "run", shell.write("cup.toml", CUP), "--stack")
            await submit_files(client, DOMINOES, {"bot.py": SOURCE + b"while True: pass"})
            for _ in range(500):  # so that the heartbeats name the account as a heavy one
                await hand_ins_of(client, DOMINOES)
        assert {"database", "redis", "run"} <= {
            path.removeprefix(f"{home}/").partition("/")[0] for path in files_with_traces(home)
        }

        with closing(sqlite3.connect(home / "database/hall.sqlite")) as backup:
            backup.execute("BEGIN")
            backup.execute("SELECT * FROM files").fetchall()
            erased = shell.run("account", "erase", "S7002", typed="y\n")
        hall.signal("tables")  # what is still owed outlasts a restart

        def outside_the_broker():
            return [path for path in files_with_traces(home, cache) if "/rabbitmq-" not in path]

        with suppress(AssertionError):
            wait_for(lambda: not outside_the_broker())
        assert outside_the_broker() == []
        assert "yet to rewrite its files" in erased.stderr
        shell.run("down")
        assert files_with_traces(home, cache) == []
        shell.run("up")
        async with Client(other_url) as other:
            assert (await hand_ins_of(other, DOMINOES)).active == 1
            await submit_files(other, DOMINOES, {"bot.py": SOURCE, "secret-file.txt": b""})
            await await_trial(other, DOMINOES, 2)

        # With no backup under way, the command returns only when the files are clean.
        assert "yet to" not in shell.run("account", "erase", other.name, typed="y\n").stderr
        assert outside_the_broker() == []


def test_erasing_a_course_goes_on_where_it_was_cut_short(tmp_path):
    with Hall(tmp_path) as hall:
        shell, names = hall.shell, [f"student{number}" for number in range(40)]
        shell.run("account", "add", "--from", shell.write("class.csv", "\n".join(["Name", *names])))
        command, before = [shell.program, "course", "erase", "main"], hall.redis.hlen("accounts")
        with subprocess.Popen(command, env=shell.environment, stdin=subprocess.PIPE) as erasing:
            os.write(erasing.stdin.fileno(), b"y\n")
            wait_for(lambda: hall.redis.hlen("accounts") < before)
            erasing.kill()
        assert "student" in shell.run("account", "list").stdout
        shell.run("course", "erase", "main", typed="y\n")
        assert "student" not in shell.run("account", "list").stdout
