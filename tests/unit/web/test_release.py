"""A hall gives out the files of its own release, and no others."""

import asyncio
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from base64 import b64decode
from importlib.metadata import version

import pytest
from aiohttp.test_utils import TestClient, TestServer

from parlour_web.app import Gateway
from tests.support.shell import ROOT, Shell

SECRET = "the model solution"
PLANTED = (
    "services/parlour_dominoes/model.py",
    "services/parlour_dominoes/page/model.js",
    "services/parlour_dominoes/page/model.css",
    "services/parlour_web/static/model.js",
    "services/parlour_web/static/hall/model.js",
)
LINK = "services/parlour_dominoes/link.py"
EDITED = (
    "services/parlour_dominoes/bots/heuristic.py",
    "services/parlour_dominoes/page/drawing.js",
)

# It prints what a gateway gives to anybody, by address: its download, and each script and style.
CRAWL = """
import asyncio, base64, gzip, json, re
from aiohttp.test_utils import TestClient, TestServer
from parlour_web.app import Gateway

async def crawl():
    async with TestClient(TestServer(Gateway(connections=None).application())) as http:
        page = await (await http.get("/")).text()
        data = gzip.decompress(base64.b64decode(re.search(r'id="data"[^>]*>([^<]+)<', page)[1]))
        found = {}
        for address in re.findall(r'"(/static/[^"]+|/parlour-[^"]+)"', page + data.decode()):
            response = await http.get(address, raise_for_status=True)
            found[address] = base64.b64encode(await response.read()).decode()
        print(json.dumps(found))

asyncio.run(crawl())
"""


def git(folder, *words):
    settings = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    return subprocess.check_output(["git", *settings, *words], cwd=folder, text=True)


@pytest.fixture
def checkout(tmp_path):
    """The working files, committed in a repository of their own, with a teacher's additions."""
    folder = tmp_path / "checkout"
    listed = git(ROOT, "ls-files", "-co", "--exclude-standard", ":!tests", ":!docs").splitlines()
    for name in filter(lambda name: (ROOT / name).exists(), listed):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    (folder / "solution.py").write_text(SECRET)
    (folder / LINK).symlink_to("../../solution.py")
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "A release")
    for name in (*PLANTED, *EDITED):
        with (folder / name).open("a") as file:
            file.write(f'"{SECRET}"\n')
    git(folder, "add", PLANTED[0])
    return folder


def served(*import_path):
    """What a hall serves whose packages are in these folders. The download is unpacked."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, import_path))}
    environment.pop("PARLOUR_WEB_UNCOMMITTED", None)
    printed = subprocess.check_output([sys.executable, "-P", "-c", CRAWL], env=environment)
    found = {address: b64decode(body) for address, body in json.loads(printed).items()}
    for address in [address for address in found if address.endswith(".tar.gz")]:
        with tarfile.open(fileobj=io.BytesIO(found.pop(address))) as archive:
            found |= {entry.name: archive.extractfile(entry).read() for entry in archive}
    return found


def served_from_checkout(folder):
    return served(*(folder / part for part in ("shared", "services", "deploy")))


def leaks(files):
    return [name for name, contents in files.items() if SECRET.encode() in contents]


def install(source, target):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", target, source], env=os.environ | {"CC": "false"}, check=True)
    return target


def test_a_checkout_serves_what_was_committed_as_it_was_committed(checkout):
    files = served_from_checkout(checkout)
    assert leaks(files) == []
    for package, script in (("parlour_dominoes", "drawing.js"), ("parlour_carcassonne", "zoom.js")):
        committed = git(checkout, "show", f"@:services/{package}/page/{script}")
        assert files[f"/static/{package}.page/{script}"].decode() == committed
    packages = git(checkout, "ls-tree", "-r", "--name-only", "HEAD", "shared", "services", "deploy")
    sources = {name for name in packages.splitlines() if "/parlour" in name} - {LINK}
    offered = {name.partition("/")[2] for name in files if name.startswith("parlour-")}
    assert offered == sources | {"PKG-INFO", "README.md", "pyproject.toml", "setup.py"}


def test_a_folder_without_git_offers_no_download_and_no_script_beside_a_drawing(checkout):
    shutil.rmtree(checkout / ".git")
    files = served_from_checkout(checkout)
    assert all(name.startswith("/static/") for name in files)
    assert "/static/parlour_dominoes.page/drawing.js" in files
    assert "/static/parlour_dominoes.page/model.js" not in files


@pytest.mark.long
@pytest.mark.timeout(900)
def test_an_installation_serves_the_same_release_and_so_does_one_made_from_that(checkout, tmp_path):
    """The first is built as the container image is: by pip, from a checkout with other files."""
    release = served_from_checkout(checkout)
    first = install(checkout, tmp_path / "first")
    (first / "parlour_web/static/later.js").write_text(SECRET)
    assert served(first) == release
    for name, contents in release.items():
        if name.startswith("parlour-"):
            path = tmp_path / "unpacked" / name.partition("/")[2]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
    assert served(install(tmp_path / "unpacked", tmp_path / "second")) == release


@pytest.fixture
async def http():
    async with TestClient(TestServer(Gateway(connections=None).application())) as client:
        yield client


async def test_only_the_hall_s_own_version_is_offered(http):
    assert (await http.get("/parlour-0.0.0.tar.gz")).status == 404


async def test_a_browser_need_not_load_a_script_twice(http):
    first = await http.get("/static/parlour_web/dom.js")
    assert first.content_type == "text/javascript"
    known = {"If-None-Match": first.headers["ETag"]}
    assert (await http.get("/static/parlour_web/dom.js", headers=known)).status == 304
    assert (await http.get("/static/parlour_web/cards.js", headers=known)).status == 200


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("compiler", ["cc", "false"])
async def test_one_pip_install_plays_every_game_with_or_without_the_kernels(
    http, tmp_path, compiler
):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    address = str(http.make_url(f"/parlour-{version('parlour')}.tar.gz"))
    pip = [tmp_path / "venv/bin/pip", "install", "--no-compile", address]
    await asyncio.to_thread(subprocess.run, pip, env=os.environ | {"CC": compiler}, check=True)
    student = Shell(tmp_path, tmp_path / "home", tmp_path / "venv/bin/parlour")
    teacher = Shell(tmp_path, tmp_path / "home")
    has_kernels = compiler == "cc"
    best = "search" if has_kernels else "heuristic"
    for words in (
        f"play holdem --bot {best} --bot heuristic --seed 7 --option hands=10",
        "poker equity QQ+ random random --samples 5000 --seed 3",
        *(f"play {game} --seed 7" for game in ("carcassonne", "dominoes", "guillotine", "tarot")),
    ):
        theirs, ours = (shell.run(*words.split()) for shell in (student, teacher))
        assert theirs.stdout == ours.stdout != ""
        assert theirs.stderr.count("the fast kernels are missing") == (0 if has_kernels else 1)
