"""Parlour as a newcomer gets it. The long tests that use git install the last commit."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

import pytest

from parlour import ParlourError, game_names
from parlour_ops.stack.local.programs import Program, install_missing
from tests.packaging.sources import write_source_distribution
from tests.support.hall import Hall
from tests.support.shell import ROOT, Shell, wait_for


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


@pytest.mark.parametrize(
    ("machine", "needs_zig"),
    [
        ("has a compiler", False),
        ("has none", True),
        ("has one that fails", True),
        ("sets CC", False),
    ],
)
def test_zig_is_asked_for_only_where_no_compiler_works(tmp_path, machine, needs_zig):
    environment = {name: value for name, value in os.environ.items() if name != "CC"}
    if machine != "has a compiler":
        environment["PATH"] = str(tmp_path)
    if machine == "has one that fails":  # as on a Mac without the command line tools
        for name in ("cc", "gcc", "clang"):
            (tmp_path / name).symlink_to(shutil.which("false"))
    if machine == "sets CC":
        environment["CC"] = "false"
    ask = "import runpy; print(runpy.run_path('setup.py')['needs_zig']())"
    answer = succeed(sys.executable, "-c", ask, cwd=ROOT, env=environment)
    assert answer.splitlines()[-1] == str(needs_zig)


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
    assert [Path(name).name for name in names if name.endswith(".so")] == [
        "_kernel.abi3.so"
    ] * kernels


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
    # An older pip takes a URL after a package's name only if the URL has a host.
    pip, url = tmp_path / "venv/bin/pip", "git+" + ROOT.as_uri().replace("///", "//localhost/", 1)
    if source == "wheel":
        succeed(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, url)
        [wheel] = tmp_path.glob("*.whl")
        succeed(pip, "install", f"{wheel}[hall]")
    else:
        succeed(pip, "install", f"parlour[hall] @ {url}")
    with Hall(tmp_path, tmp_path / "venv/bin/parlour") as hall:
        hall.shell.run("bot", "new")
        for shell in ([], ["--stack"]):
            [game] = hall.shell.json_lines("play", "dominoes", "--bot", "bot.py", *shell)
            assert game["ejections"] == []


@pytest.mark.long
@pytest.mark.timeout(1200)
def test_a_student_with_no_compiler_gets_a_small_install_that_does_the_course(
    tmp_path, shell, hall
):
    venv, folder = tmp_path / "venv", tmp_path / "student"
    folder.mkdir()
    succeed(sys.executable, "-m", "venv", venv)
    before = installed_bytes(venv)
    no_compiler = {name: value for name, value in os.environ.items() if name != "CC"}
    no_compiler["PATH"] = str(venv / "bin")
    succeed(venv / "bin/pip", "install", write_source_distribution(tmp_path), env=no_compiler)
    added = {name: size for name, size in installed_bytes(venv).items() if name not in before}
    megabytes = (sum(added.values()) - added["numpy"] - added["scipy"]) / 1e6
    print(f"{len(added)} packages, and {megabytes:.1f} MB beyond NumPy and SciPy")
    assert len(added) <= 25
    assert megabytes <= 40
    assert len(list(venv.glob("lib/*/site-packages/parlour*/**/_kernel.abi3.so"))) == 7

    student = Shell(folder, folder / "home", venv / "bin/parlour")
    plays_as_the_checkout_does(student, shell)
    works_alone(student)
    connects_and_hands_in(student, hall)
    advice = student.refusal("status").partition("install them with: ")[2]
    succeed(*shlex.split(advice))
    assert "hall's libraries" not in student.run("status", status=None).stderr
    student.run("serve", "--help")


def installed_bytes(venv):
    """The size of each package's files, with those that Python compiled."""
    folders = [str(folder) for folder in venv.glob("lib/*/site-packages")]
    return {
        package.name: sum(file.locate().stat().st_size for file in package.files)
        for package in distributions(path=folders)
    }


def plays_as_the_checkout_does(student, checkout):
    short = {"dominoes": "deals=1", "tarot": "deals=1", "holdem": "hands=4", "omaha": "hands=4"}
    for game in game_names():
        words = "play", game, "--bot", "search?budget=200", "--seed", 7, "--move-time", 60
        words += ("--option", short[game]) if game in short else ()
        theirs = student.run(*words)
        assert (theirs.stdout, theirs.stderr) == (checkout.run(*words).stdout, "")


def works_alone(student):
    short = "--game", "dominoes", "--option", "deals=1", "--move-time", 60
    student.run("bot", "new", "mybot.py")
    assert "every contract kept" in student.run("bot", "check", "mybot.py", *short).stdout
    [comparison] = student.json_lines("compare", "mybot.py", "random", *short, "--deals", 2)
    assert comparison["deals"] == 2
    student.write(
        "cup.toml",
        """
        game = "dominoes"
        deals = 2
        options.deals = 1
        time.move = 60
        entrants = ["mybot.py", "random"]
        marks.bands = [{mark = 10}, {mark = 20, above = "random"}]
        """,
    )
    student.run("tournament", "run", "cup.toml", "--html", "report.html")
    assert "mybot" in (student.folder / "report.html").read_text()
    [marks] = student.json_lines("tournament", "grades", "cup.toml", "--pages", "pages")
    assert [mark["name"] for mark in marks] == ["mybot"]


def connects_and_hands_in(student, hall):
    student.run("login", re.search(r"amqp\S+", hall.shell.run("account", "add", "ada").stdout)[0])
    student.run("submit", "mybot.py", "--game", "dominoes")
    assert "active" in student.run("submissions", "list", "--game", "dominoes").stdout
    short = "--game", "dominoes", "--option", "deals=1"
    student.start("bot", "run", "mybot.py", *short, "--wait", 1)
    try:
        wait_for(lambda: "ada" in student.run("leaderboard", "dominoes").stdout, 120)
    finally:
        student.end_background()
