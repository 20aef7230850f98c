"""Parlour as a newcomer gets it. The long tests install the last commit."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from parlour import ParlourError
from parlour_ops.stack.local.programs import Program, install_missing
from tests.support.hall import Hall
from tests.support.shell import ROOT


def call(*command, **settings):
    return subprocess.run(command, capture_output=True, text=True, check=False, **settings)


def succeed(*command, **settings):
    done = call(*command, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_missing_python_is_named():
    done = call("sh", ROOT / "deploy/check-tools.sh", "")
    assert done.returncode == 1
    assert "Python 3.11 or later" in done.stderr


def test_no_compiler_is_asked_for():
    succeed("sh", ROOT / "deploy/check-tools.sh", sys.executable, env={**os.environ, "CC": "false"})


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("compiler", "tag", "kernels"), [("false", "py3-none-any", 0), ("cc", "cp311-abi3", 7)]
)
def test_a_wheel_is_tagged_by_what_was_compiled(tmp_path, compiler, tag, kernels):
    build = (sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path)
    succeed(*build, f"git+{ROOT.as_uri()}", env={**os.environ, "CC": compiler})
    [wheel] = tmp_path.glob("*.whl")
    assert tag in wheel.name
    with ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "parlour/__init__.py" in names
    assert [Path(it).name for it in names if it.endswith(".so")] == ["_kernel.abi3.so"] * kernels


def test_a_program_that_cannot_be_installed_gets_the_command_that_would(tmp_path, monkeypatch):
    (tmp_path / "apt-get").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ParlourError, match=r"apt-get install -y some-package$"):
        install_missing([Program("absent", "absent", {"apt-get": "some-package"})])


@pytest.mark.long
@pytest.mark.timeout(900)
def test_make_demo_is_the_only_command_that_a_fresh_clone_needs(tmp_path):
    succeed("git", "clone", ROOT, tmp_path / "parlour")
    environment = {**os.environ, "PARLOUR_HOME": str(tmp_path / "home")}
    assert "guillotine" in succeed("make", "demo", cwd=tmp_path / "parlour", env=environment)
    assert succeed("git", "status", "--short", cwd=tmp_path / "parlour") == ""


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_play_and_up_work_outside_the_checkout(tmp_path, source):
    succeed(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, package = tmp_path / "venv/bin/pip", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        succeed(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, package)
        [package] = tmp_path.glob("*.whl")
    succeed(pip, "install", package)
    with Hall(tmp_path, tmp_path / "venv/bin/parlour") as hall:
        hall.shell.run("bot", "new")
        for shell in ([], ["--stack"]):
            [game] = hall.shell.json_lines("play", "dominoes", "--bot", "bot.py", *shell)
            assert game["ejections"] == []
