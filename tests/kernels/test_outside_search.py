"""A game in somebody else's package gets a kernel and a `search` through public names alone."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from parlour import read_records

SETUP = """
from setuptools import Extension, setup
from parlour.kernel import include_folder

setup(
    name="nim",
    packages=["nim_game"],
    ext_modules=[Extension("nim_game._kernel", ["nim_game/nim.c"], [include_folder()])],
    entry_points={"parlour.games": ["nim = nim_game:GAME"]},
)
"""
FIT = """
from pathlib import Path
from nim_game import CompiledNim
from parlour.kernel.fitting import Practice, fitted, save

save(fitted([Practice(CompiledNim(2, None), 50)], steps=300, rate=0.01), Path("nim_game"))
"""
PLAY = "play nim --bot search --bot random --games 10 --seed 1 --record games.jsonl"
SERVICES = Path(__file__).parents[2] / "services"


def test_an_outside_game_is_built_and_fitted_and_its_search_plays_perfectly(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("nim_game"), tmp_path / "nim_game")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PARLOUR_HOME", str(tmp_path / "home"))
    for program, words in [
        (SETUP, "egg_info build_ext --inplace"),
        (FIT, ""),
        ("from parlour_ops.cli import main; main()", PLAY),
    ]:
        command = [sys.executable, "-c", program, *words.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    winning_chances = 0
    for record in read_records(tmp_path / "games.jsonl"):
        stones = 10
        for event in record.events:
            left = stones - int(event["move"])
            if "search" in record.players[event["seat"]] and stones % 4:
                assert left % 4 == 0
                winning_chances += 1
            stones = left
    assert winning_chances >= 10


@pytest.mark.parametrize("game", ["carcassonne", "dominoes", "poker", "tarot"])
def test_a_game_s_rules_bots_and_kernel_import_nothing_private_from_parlour(game):
    package = SERVICES / f"parlour_{game}"
    files = [package / "game.py", package / "fit.py"]
    for folder in ("rules", "bots", "kernel"):
        files += (package / folder).rglob("*.py")
    private = re.compile(r"(from|import) parlour(\.\w+)*(\.| import )_")
    assert [file for file in files if private.search(file.read_text("utf-8"))] == []
