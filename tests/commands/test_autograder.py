"""The zip for Gradescope, run as that site's specification says it will be."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.class_bots import BOTS, HOUSE, TERMS, marks_from_scores, write_bots
from tests.support.shell import ROOT

FILE = f'{TERMS}entrants = ["*", {HOUSE}]\nsubmissions = true\nlate.per_day = 10\n'
DUE = "2020-03-19T17:00:00.000000-07:00"
CURIOUS = """
import contextlib, os, socket
assert os.getuid()
for name in "source/settings.json", "source/assignment.toml", "results", "venv":
    assert not os.access(f"ROOT/{name}", os.R_OK) and not os.access(f"ROOT/{name}", os.W_OK)
with contextlib.suppress(OSError):
    assert not socket.socket()
"""


class Container:
    """Gradescope's folders, in a folder that any user can enter until a script closes it."""

    def __init__(self, root, archive):
        self.root = root
        zipfile.ZipFile(archive).extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        (root / "results").mkdir()

    def run(self, *command, **variables):
        environment = os.environ | {"AUTOGRADER": str(self.root)} | variables
        subprocess.run(command, cwd=self.root, env=environment, check=True)

    def install_copy(self):
        """Do what setup.sh does, but with this checkout's code and the packages that it has."""
        python = "/usr/bin/python{}.{}".format(*sys.version_info)  # which any user can run
        self.run(python, "-m", "venv", "--without-pip", "venv")
        [packages] = self.root.glob("venv/lib/*/site-packages")
        for package in (ROOT / "shared/parlour", *ROOT.glob("services/parlour_*")):
            shutil.copytree(package, packages / package.name)
        (packages / "others.pth").write_text(sysconfig.get_path("purelib"))

    def grade(self, files, time=DUE):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, text in files.items():
            (self.root / "submission" / name).write_text(text.replace("ROOT", str(self.root)))
        metadata = {
            "id": 1,
            "created_at": time,
            "assignment": {"due_date": DUE, "late_due_date": None, "total_points": "100.0"},
            "users": [{"email": "ann@school.example", "id": 2, "name": "Ann Lee"}],
            "previous_submissions": [],
        }
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata))
        self.root.chmod(0o755)
        self.run("./run_autograder")
        return json.loads((self.root / "results/results.json").read_text())


@pytest.fixture
def container(shell):
    if os.geteuid():
        pytest.skip("only root can run a bot as another user")
    shell.run("autograder", shell.write("hw.toml", FILE), "--out", "hw.zip")
    with TemporaryDirectory() as folder:
        yield Container(Path(folder), shell.folder / "hw.zip")


def test_the_zip_has_both_scripts_at_its_root(shell):
    shell.write("hw.toml", 'game = "dominoes"\ndeals = 2\nmarks.bands = [{mark = 1}]')
    assert "never run on Gradescope" in shell.run("autograder", "hw.toml", "--out", "hw.zip").stdout
    with zipfile.ZipFile(shell.folder / "hw.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o100
            assert archive.read(name).startswith(b"#!/usr/bin/env bash\n")
            subprocess.run(["bash", "-n"], input=archive.read(name), check=True)


def test_a_scheme_that_cannot_tell_its_references_apart_makes_no_zip(shell):
    shell.write("hw.toml", FILE.replace("deals = 300", "deals = 2"))
    assert "cannot tell" in shell.refusal("autograder", "hw.toml", "--out", "hw.zip")
    assert not (shell.folder / "hw.zip").exists()


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_score_is_the_mark_and_the_bot_reaches_no_secret(shell, container):
    write_bots(shell)
    earned = marks_from_scores(shell)
    container.install_copy()
    results = container.grade({"bot.py": CURIOUS + BOTS["first"]})
    trial, practice, marked = results["tests"]
    assert (results["score"], marked["score"], marked["max_score"]) == (*[earned["first"]] * 2, 100)
    assert (marked["visibility"], results["stdout_visibility"]) == ("after_published", "hidden")
    assert (trial["status"], practice["status"]) == ("passed", "passed")
    assert marked["output"] not in practice["output"]
    [entry] = results["leaderboard"]
    assert (entry["name"], type(entry["value"]), entry["order"]) == ("Mean result", float, "asc")

    late = container.grade({"bot.py": BOTS["first"]}, "2020-03-20T00:00:01.000000+00:00")
    assert (late["score"], late["leaderboard"]) == (round(earned["first"] - 10, 1), [entry])

    borrower = "from parlour_dominoes.bots.heuristic import heuristic as play"
    for files, why in ({"bot.py": borrower}, "not allowed"), ({"a.pdf": ""}, ""), ({}, ""):
        failed = container.grade(files)
        assert (failed["score"], failed["leaderboard"]) == (0, [])
        assert failed["tests"][0]["status"] == "failed"
        assert why in failed["tests"][0]["output"]


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_setup_installs_all_that_the_autograder_needs(shell, container):
    """This installs the last commit with pip. The system's packages are left as they are."""
    (shell.folder / shell.write("apt-get", "#!/bin/sh\n")).chmod(0o755)
    container.run("bash", "source/setup.sh", PATH=f"{shell.folder}:{os.environ['PATH']}")
    results = container.grade({"bot.py": f"import numpy\n{CURIOUS}{BOTS['first']}"})
    assert [test.get("status") for test in results["tests"]] == ["passed", "passed", None]
