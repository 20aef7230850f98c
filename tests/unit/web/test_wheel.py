"""The wheel that a hall offers of its own release."""

import asyncio
import gzip
import io
import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from importlib.metadata import PathDistribution, version
from zipfile import ZipFile

import pytest
from aiohttp.test_utils import TestClient, TestServer

from parlour_web.gateway import Gateway
from parlour_web.wheel import Wheel
from tests.support.shell import ROOT, Shell

ADDRESS = f"/parlour-{version('parlour')}-py3-none-any.whl"
INFO = f"parlour-{version('parlour')}.dist-info"


@pytest.fixture
async def http():
    async with TestClient(TestServer(Gateway(connections=None).application())) as client:
        yield client


async def contents(wheel):
    return (await wheel.download(None)).body


def names(packed):
    return set(ZipFile(io.BytesIO(packed)).namelist())


async def test_the_page_names_a_wheel_that_holds_all_but_the_compiled_parts(http):
    page = await (await http.get("/")).text()
    data = re.search(r'id="data"[^>]*>([^<]+)<', page)[1]
    assert json.loads(gzip.decompress(b64decode(data)))["wheel"] == ADDRESS
    listing = ["git", "ls-files", "-co", "--exclude-standard", "*/parlour*/*", ":!tests", ":!docs"]
    files = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    sources = {file.partition("/")[2] for file in files if "/kernel/" not in file}
    metadata = ("METADATA", "RECORD", "WHEEL", "entry_points.txt", "top_level.txt")
    offered = names(await (await http.get(ADDRESS)).read())
    assert offered == sources | {f"{INFO}/{name}" for name in metadata}
    assert (await http.get("/parlour-0.0.0-py3-none-any.whl")).status == 404


async def test_an_installed_release_gives_the_same_wheel_whatever_lies_beside_it(tmp_path):
    original = await contents(Wheel())
    ZipFile(io.BytesIO(original)).extractall(tmp_path)
    (tmp_path / "parlour/model_answer.py").write_text("not installed")
    with (tmp_path / INFO / "RECORD").open("a") as record:
        for name in ("parlour/_kernel.abi3.so", f"{INFO}/direct_url.json", "other.py"):
            (tmp_path / name).write_text("installed")
            record.write(f"{name},,\n")
    assert await contents(Wheel(PathDistribution(tmp_path / INFO))) == original


async def test_a_checkout_gives_no_litter_hidden_files_or_links(tmp_path, monkeypatch):
    kept = ["parlour_toy/__init__.py", "parlour_toy/static/page.css"]
    litter = [".env", ".hidden/a.py", "secrets.json", "notes.txt", "a.so", "__pycache__/a.pyc"]
    files = dict.fromkeys([*kept, *(f"parlour_toy/{it}" for it in litter), "private/key.py"], "")
    files |= {f"{INFO}/METADATA": "Version: 1\n", f"{INFO}/top_level.txt": "parlour_toy\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "parlour_toy/link.py").symlink_to(tmp_path / "private/key.py")
    (tmp_path / "parlour_toy/linked").symlink_to(tmp_path / "private")
    monkeypatch.syspath_prepend(tmp_path)
    offered = names(await contents(Wheel(PathDistribution(tmp_path / INFO))))
    assert sorted(name for name in offered if ".dist-info/" not in name) == kept


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_one_pip_install_with_no_compiler_plays_every_game(http, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    install = [tmp_path / "venv/bin/pip", "install", "--no-compile", str(http.make_url(ADDRESS))]
    await asyncio.to_thread(subprocess.run, install, env=os.environ | {"CC": "false"}, check=True)
    student = Shell(tmp_path, tmp_path / "home", tmp_path / "venv/bin/parlour")
    teacher = Shell(tmp_path, tmp_path / "home")
    for words in (
        "play holdem --bot search-1 --bot heuristic --seed 7 --option hands=10",
        "poker equity QQ+ random random --samples 5000 --seed 3",
        *(f"play {it} --seed 7" for it in ("carcassonne", "dominoes", "guillotine", "tarot")),
    ):
        slow, fast = (shell.run(*words.split()) for shell in (student, teacher))
        assert slow.stdout == fast.stdout != ""
        assert slow.stderr.count("the fast kernels are missing") == 1
