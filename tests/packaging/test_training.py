"""The guide to training, followed from a wheel of the last commit."""

import os
import re
import subprocess
import sys

import pytest

from tests.packaging.test_install import succeed
from tests.support.guides import follow, steps_of, text_of
from tests.support.shell import EXAMPLES, ROOT, Shell

MOST_SECONDS = 600


def test_the_guide_shows_the_bot_as_it_is():
    assert f"```python\n{(EXAMPLES / 'trained.py').read_text()}```" in text_of("researcher")


def train(python, folder):
    """Run the script in an empty folder. Return what it printed, and the seconds of its work."""
    folder.mkdir()
    before = os.times()
    printed = subprocess.check_output(
        [python, "-W", "error::UserWarning", EXAMPLES / "train_dominoes.py"],
        cwd=folder,
        env=os.environ | {"PARLOUR_HOME": str(folder / "home")},
        text=True,
    )
    return printed, sum(os.times()[2:4]) - sum(before[2:4])


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_the_guides_agent_beats_its_imitator_and_the_heuristic_alike_in_two_runs(tmp_path):
    succeed(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    succeed(programs / "pip", "wheel", "--no-deps", "-w", tmp_path, f"git+{ROOT.as_uri()}")
    [wheel] = tmp_path.glob("*.whl")
    succeed(programs / "pip", "install", "--no-compile", wheel)
    printed, seconds = train(programs / "python", tmp_path / "first")
    print(printed, f"{seconds:.0f} seconds of processor time")
    assert "The policy is stronger than the opponent at dominoes" in printed
    assert "The policy is stronger than heuristic at dominoes" in printed
    assert re.search(r"^ +0 +trained +-\d.* 0$", printed, re.MULTILINE), "it forfeits no game"
    assert seconds < MOST_SECONDS
    assert train(programs / "python", tmp_path / "second")[0] == printed
    shell = Shell(tmp_path / "first", tmp_path / "home", programs / "parlour")
    for step in steps_of("researcher"):
        follow(shell, step)
