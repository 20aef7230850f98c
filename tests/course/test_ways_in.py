"""Hand-ins as students really make them are accepted by `submit`, the page and `import`."""

import re
import shutil

import pytest

from parlour._remote.submitting import await_trial, hand_ins_of
from parlour.client import Client
from tests.support.course import DOMINOES
from tests.support.data import each_record
from tests.support.uploading import set_terms, signed_in, upload_path

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]

GAME = "--game", "dominoes"
LEFT_OUT = {"cmake-build-folder": "build", "zip-with-environment.zip": "env"}
UNREADABLE = {"bot.rar": b"Rar!\x1a\x07\x01\x00", "bot.7z": b"7z\xbc\xaf\x27\x1c\x00\x04"}


async def by_submit(hall, name, url, path):
    """Each way returns whether the hand-in was taken, and what was said."""
    done = hall.shell.run("submit", path, *GAME, "--url", url, status=None)
    return done.returncode == 0, done.stdout + done.stderr


async def by_page(hall, name, url, path):
    async with signed_in(hall, url) as browser:
        status, page = await upload_path(browser, path)
    return status == 200, page


async def by_import(hall, name, url, path):
    """The download is a zip, with a folder for the student."""
    own = hall.shell.folder / f"download-{name}" / name
    own.mkdir(parents=True)
    (shutil.copytree if path.is_dir() else shutil.copy)(path, own / path.name)
    download = shutil.make_archive(own.parent, "zip", own.parent)
    done = hall.shell.run("submissions", "import", download, *GAME, status=None)
    return done.returncode == 0, done.stdout + done.stderr


each_way = pytest.mark.parametrize("hand_in", [by_submit, by_page, by_import])


@pytest.fixture
async def hall(own_hall):
    own_hall.wait_until_ready()
    await set_terms(own_hall)
    return own_hall


@each_way
@each_record(
    "path",
    "../cases/hand-ins",
    lambda folder: [(path.name, path) for path in sorted(folder.iterdir())],
)
async def test_a_collected_hand_in_is_accepted_and_its_clutter_is_named(hall, hand_in, path):
    name, url = await hall.account()
    is_taken, said = await hand_in(hall, name, url, path.resolve())
    assert is_taken, said
    async with Client(url) as client:
        [version] = (await await_trial(client, DOMINOES, 1)).hand_ins.versions
    assert version.state == "accepted", version.verdict
    named = re.findall(r"Left out: (?:\S*/)?(\w+)\.", said)
    assert named == ([LEFT_OUT[path.name]] if path.name in LEFT_OUT else []), said


@each_way
@pytest.mark.parametrize("file_name", UNREADABLE)
async def test_an_archive_that_cannot_be_read_is_refused_by_name(
    hall, hand_in, file_name, tmp_path
):
    name, url = await hall.account()
    (path := tmp_path / file_name).write_bytes(UNREADABLE[file_name])
    is_taken, said = await hand_in(hall, name, url, path)
    assert not is_taken, said
    assert re.search(rf"{file_name}\S* is a {path.suffix} archive.*hand in its folder", said), said
    async with Client(url) as client:
        assert (await hand_ins_of(client, DOMINOES)).versions == []
