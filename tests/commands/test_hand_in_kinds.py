"""Hand-ins as IDEs, archivers and Windows leave them play, in the sandbox and out of it."""

import io
import re
import shutil
import tarfile
import tracemalloc

import pytest

from parlour import ParlourError
from parlour._bots.files import write_zip
from parlour._bots.reading import read_bot_files, select_bot_files
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.source import Source
from parlour._bots.spec import BotSpec
from parlour._embedded.block import play_block
from tests.support.blocks import block
from tests.support.bot_files import PYTHON, SCRIPT, encoded, java, log_of, written
from tests.support.bots import SOURCES
from tests.support.data import DATA

PROGRAM = """import json, sys, parlour
for line in sys.stdin:
    print(json.dumps({'move': json.loads(line).get('default')}))"""
CASES = DATA.parent / "cases/hand-ins"


def helper(name, body="", package="course.bots"):
    main = f"public static void main(String[] a) {{ {body} }}"
    return f"package {package}; public class {name} {{ public static int one; {main} }}"


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            (member := tarfile.TarInfo(f"./{name}")).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


ACCENT = java(r'if (!"é".equals("\u00e9")) throw new Error();')
READS = 'Player.class.getResourceAsStream("{}").read();'.format
KINDS = {
    "Java in three encodings": {
        "Player.java": ACCENT.encode("cp1252"),
        "A.java": "class A {}".encode("utf-8-sig"),
        "B.java": "class B {}".encode("utf-16"),
    },
    "Java with other mains, tests and a module": {
        "README.md": "",
        "src/module-info.java": "module bot { requires junit; }",
        "src/course/bots/Player.java": java("course.tools.Cards.one++;"),
        "src/course/tools/Cards.java": helper("Cards", package="course.tools"),
        "src/course/bots/Simulator.java": helper("Simulator", "new Player();"),
        "src/course/bots/Broken.java": helper("Broken", "no Java"),
        "src/course/bots/PlayerTests.java": "import org.junit.Test;\nclass PlayerTests {}",
    },
    "Java with resources": {
        "src/main/java/course/bots/Player.java": java(
            READS("/a.txt") + READS("b.txt") + 'new java.io.FileReader("src/main/resources/a.txt");'
        ),
        "src/main/resources/a.txt": "1",
        "src/main/java/course/bots/b.txt": "1",
    },
    "Java, only its package's folder": {
        "bots/Player.java": java(READS("b.txt")),
        "bots/b.txt": "1",
    },
    "C with a second main": {"bot.c": SOURCES["bot.c"], "bench.c": "int main() { return 0; }"},
    "scripts from Windows": {
        "parlour.toml": 'command = "./run.sh"\rbuild =\xa0"./make.sh"\r\n'.encode("utf-16"),
        "make.sh": "make -s\r\n",
        "Makefile": "start:\r\n\tcp start.txt start\r\n",
        "start.txt": b"\xef\xbb\xbf#!/bin/sh\r\nexec node bot.js\r\n",
        "run.sh": "#!/bin/sh\r\nexec ./start\r\n",
        "bot.js": SCRIPT,
    },
    "a script with no mode, and its author's interpreter": {
        "parlour.toml": 'command = "./bot"',
        "bot": "#!/home/ann/env/bin/python3.9\n" + PROGRAM,
    },
    "scripts that name a Mac's shell, options and an old Python": {
        "parlour.toml": 'command = "./first"',
        "first": "#!/opt/homebrew/bin/bash -e\nexec ./second",
        "second": "#!/usr/bin/env python3.6\nimport os; os.execl('./third', 'third')",
        "third": "#!/usr/local/bin/python3.6 -u\n" + PROGRAM,
    },
    "a script from Windows that only the command shows to be one": {
        "parlour.toml": 'command = "sh run"',
        "run": "set -e\r\npython3 bot.py\r\n",
        "bot.py": PROGRAM,
    },
    "what make built on another machine": {
        "parlour.toml": 'build = "make -s"\ncommand = "./player"',
        "Makefile": "player: bot.o\n\tcc -o player bot.o\n",
        "bot.c": SOURCES["bot.c"],
        **dict.fromkeys(("bot.o", "player"), b"\xcf\xfa\xed\xfe\x0c\0\0\x01"),
    },
    "Python with scripts that try the bot": {
        "bot.py": PYTHON,
        "try_it.py": "from bot import play\nname = input('Your name? ')",
        "simulate.py": "from bot import play\nfor _ in range(9): print(play(None))",
    },
    "Python that sets up a bot from another file": {
        "main.py": "from bot import play, seen\nseen.append(1)\nif __name__ == '__main__': play(0)",
        "bot.py": "seen = []\ndef play(turn): return seen[0] and turn.default",
    },
    "Python as an IDE runs it, from the project's folder": {
        "README.md": "",
        "src/bot.py": b"from src.cards import SUITS\n" + PYTHON,
        "src/cards.py": "SUITS = 4",
    },
    "Python as a package": {
        "mybot/__init__.py": "",
        "mybot/bot.py": b"from .cards import SUITS\n" + PYTHON,
        "mybot/cards.py": "from . import suits\nSUITS = suits.COUNT",
        "mybot/suits.py": "COUNT = 4",
    },
    "a zip beside a script that cannot play": {
        "hw.zip": write_zip({"bot.py": PYTHON}),
        "plot.py": "import matplotlib",
    },
    "a bot that writes beside itself": {
        "bot.py": b"import os, sqlite3\nopen('seen', 'a').write('x'); os.makedirs('a/b', 511, 1)\n"
        b"sqlite3.connect('cache.db').execute('create table if not exists t (x)')\n" + PYTHON,
        "seen": "",
    },
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_plays_from_a_folder_at_home_and_from_a_zip_in_the_sandbox(tmp_path, kind):
    (tmp_path / "bot.zip").write_bytes(write_zip(encoded(KINDS[kind])))
    assert log_of(tmp_path / "bot.zip", Sandbox.require()) == ""
    assert log_of(written(tmp_path / "bot", KINDS[kind]), None) == ""


@pytest.mark.parametrize("form", ["folder", "zip", "gztar", "stored"])
@pytest.mark.parametrize("manifest", ["", 'build = "true"'])
def test_an_empty_folder_is_there_for_the_bots_log(tmp_path, form, manifest):
    source = b"import os\nassert os.listdir('cache/a') == []\nopen('logs/bot.log', 'w')\n" + PYTHON
    files = {"bot.py": source, "logs/.gitkeep": "", "parlour.toml": manifest}
    ((path := written(tmp_path / "bot", files)) / "cache/a").mkdir(parents=True)
    spec = BotSpec.parse(str(path))
    if form == "stored":
        (stored := tmp_path / "0a1b2c.zip").write_bytes(write_zip(read_bot_files(path).files))
        spec = BotSpec(str(stored), "bot", stored, is_stored=True)
    elif form != "folder":
        spec = BotSpec.parse(shutil.make_archive(path, form, tmp_path, "bot"))
    for sandbox in (Sandbox.require(), None):
        assert play_block(spec, block(1), sandbox)[0].log == ""


def test_a_zip_may_list_the_whole_as_a_folder():
    packed = write_zip({"/": b"", "hw/": b"", "hw/bot.py": PYTHON})
    assert select_bot_files({"bot.zip": packed}) == ({"hw/bot.py": PYTHON}, ())


@pytest.mark.skipif(not CASES.exists(), reason=f"there is no outside data at {CASES}")
@pytest.mark.long
def test_the_collected_hand_ins_play(tmp_path):
    paths = [*shutil.copytree(CASES, tmp_path / "copy").iterdir()]
    assert len(paths) >= 8
    for path in paths:
        assert (path.name, log_of(path, Sandbox.require()), log_of(path, None)) == (
            path.name,
            "",
            "",
        )


CLUTTER = {
    "env": {"env/pyvenv.cfg": "", "env/Scripts/python.exe": "", "env/Lib/a/b.py": ""},
    "old": {"old/bin/activate": "", "old/.Python": "", "old/lib/site-packages/a.py": ""},
    "conda": {"conda/conda-meta/history": "", "conda/lib/a.py": ""},
    "node_modules": {f"node_modules/a/{number}.js": "" for number in range(30)},
    ".git": {".git/objects/pack": bytes(2 << 20)},
    "out": {"out/CMakeCache.txt": "", "out/CMakeFiles/a.c": "", "out/bot": ""},
    "target": {"target/classes/A.class": ""},
}


@pytest.mark.parametrize("form", ["folder", "bot.zip", "bot.tar.gz", "bot.TGZ", "bot.tar-1.gz", ""])
def test_clutter_is_left_out_before_counting_and_named(tmp_path, form):
    kept = {"bot.py": PYTHON, "pom.xml": b"", "build/data.txt": b"1", "lib/a.txt": b"2"}
    files = encoded(kept | {name: data for each in CLUTTER.values() for name, data in each.items()})
    if form == "folder":
        found = read_bot_files(written(tmp_path, files), 1 << 20, 10)
    elif form:
        (tmp_path / form).write_bytes(write_zip(files) if "zip" in form else tarred(files))
        found = read_bot_files(tmp_path / form, 1 << 20, 10)
    else:
        found = select_bot_files(files, 1 << 20, 10)
    assert found == (kept, tuple(sorted(CLUTTER)))


def test_a_project_that_is_its_own_environment_or_build_folder_keeps_its_source():
    tools = ["pyvenv.cfg", "bin/python", "lib/a.py", "CMakeCache.txt", "CMakeFiles/a.c"]
    kept = {"bot.py": PYTHON, "CMakeLists.txt": b""}
    assert select_bot_files(kept | dict.fromkeys(tools, b"")).files == kept


def test_a_students_folder_is_kept_even_if_its_name_is_like_a_build_folders():
    kept = {"cmake-build-bot/bot.c": b"", "cmake-build-bot/CMakeLists.txt": b""}
    built = [
        "cmake-build-bot/cmake-build-debug/bot",
        "cmake-build-bot/cmake-build-x/CMakeCache.txt",
    ]
    assert select_bot_files(kept | dict.fromkeys(built, b"")).files == kept


def test_a_build_folder_stays_if_the_manifest_runs_from_it():
    files = {
        "parlour.toml": b'command = "java -jar target/a.jar"',
        "pom.xml": b"",
        "target/a.jar": b"",
    }
    assert select_bot_files({"a.tgz": tarred(files)}) == (files, ())


def test_an_archive_beside_a_report_is_the_bot_and_beside_a_source_is_its_data():
    packed = write_zip({"hw/bot.py": PYTHON})
    found = select_bot_files({"bot.zip": packed, "Report.PDF": b"", "weights.npy": b"1"})
    assert found == ({"hw/bot.py": PYTHON, "hw/weights.npy": b"1"}, ("Report.PDF",))
    assert select_bot_files({"a.tgz": tarred({"b.zip": packed})}).files == {"hw/bot.py": PYTHON}
    with_data = {"bot.py": PYTHON, "model.zip": packed}
    assert select_bot_files(with_data) == (with_data, ())


def test_a_stored_hand_in_keeps_what_was_once_accepted(tmp_path):
    files = {"bot.js": b"require('mine');" + SCRIPT, "node_modules/mine/index.js": b""}
    (path := tmp_path / "0a1b2c.zip").write_bytes(write_zip(files))
    stored = BotSpec(str(path), "bot", path, is_stored=True)
    assert play_block(stored, block(1), Sandbox.require())[0].log == ""
    path.write_bytes(write_zip({"notes.txt": b""}))
    assert "0a1b2c" not in play_block(stored, block(1), Sandbox.require())[0].log


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bot.rar": b"x", "report.pdf": b""}, "bot.rar is a .rar archive.* a .zip of it"),
        ({"bot.7z": b"x"}, "bot.7z is a .7z archive"),
        ({"bot.zip": b"Rar!\x1a\x07\x00"}, "bot.zip is a .rar archive"),
        ({"a.zip": b"", "b.tgz": b""}, "could be in a.zip or b.tgz"),
        ({"a.tgz": tarred({"bot.py": PYTHON})[:40]}, "a.tgz cannot be read"),
        ({"a.tgz": tarred({"../bot.py": PYTHON})}, "leaves the bot's folder"),
        ({"a.tgz": tarred({"a" * 100_000: b""})}, "headers are too long"),
        ({"a.tgz": tarred(dict.fromkeys("abcd", b""))}, "at most 3 files"),
    ],
)
def test_an_archive_that_cannot_be_played_is_refused_with_the_cause(files, cause):
    with pytest.raises(ParlourError, match=cause):
        select_bot_files(files, 1 << 20, 3)


def test_a_tar_archive_is_neither_unpacked_past_the_limit_nor_followed_out():
    packed = tarred({"bot.py": bytes(50 << 20)})
    tracemalloc.start()
    with pytest.raises(ParlourError, match="at most 1 MiB"):
        select_bot_files({"a.tgz": packed}, 1 << 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 << 20
    with tarfile.open(fileobj=(linked := io.BytesIO()), mode="w") as archive:
        link = tarfile.TarInfo("bot.py")
        link.type, link.linkname = tarfile.SYMTYPE, "../elsewhere"
        archive.addfile(link)
    with pytest.raises(ParlourError, match="is a link"):
        select_bot_files({"a.tar": linked.getvalue()})


def test_two_places_to_start_are_answered_with_the_lines_to_write():
    files = encoded({"v1/Player.java": java(package="v1"), "v2/Player.java": java(package="v2")})
    with pytest.raises(ParlourError) as refusal:
        Source.of_files(files)
    first, second = re.findall(r'entry = "[^"]+"', refusal.value.message)
    assert Source.of_files(files | {"parlour.toml": second.encode()}).entry == "v2/Player.java"
    with pytest.raises(ParlourError, match="only one of those folders"):
        Source.of_files(files | {f"{top}/parlour.toml": first.encode() for top in ("v1", "v2")})
