"""Without the kernels, `search` and the coach refuse, so that the name always means one bot."""

import subprocess
import sys

import pytest

from parlour import ParlourError, envs, find_game, game_names
from parlour._bots.spec import BotSpec
from parlour._house import coach
from parlour._house.bots import find_house_bot
from parlour._remote.bot_client import connect_bot
from parlour.kernel import _appraisal
from parlour_tables.tables.seats import bot_seat

PARLOUR = """
import sys
for package in ("", "_carcassonne", "_dominoes", "_poker", "_tarot"):
    sys.modules[f"parlour{package}.kernel._kernel"] = None
for package in ("evaluator", "bots.solver"):
    sys.modules[f"parlour_poker.{package}._kernel"] = None
from parlour_ops.cli import main
main()
"""
REFUSAL = "`search` and the coach need the fast kernels.*To get them"


@pytest.fixture
def parlour(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_HOME", str(tmp_path / "home"))

    def run(words):
        command = [sys.executable, "-c", PARLOUR, *words.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


@pytest.mark.parametrize(
    "words",
    [
        "play holdem --bot search --option hands=1",
        "compare search heuristic --game dominoes --deals 2",
        "tournament run cup.toml",
    ],
)
def test_a_command_refuses_search_before_any_game(parlour, tmp_path, words):
    (tmp_path / "cup.toml").write_text('game = "tarot"\nentrants = ["search", "random"]\ndeals = 1')
    done = parlour(words)
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert "`search` and the coach need the fast kernels" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_the_demo_plays_heuristic_in_place_of_search(parlour):
    done = parlour("demo dominoes --seconds 1")
    assert (done.returncode, "heuristic" in done.stdout) == (0, True)
    assert "search" not in done.stdout
    assert "the fast kernels are missing" in done.stderr


def test_heuristic_plays_and_the_review_of_its_game_is_refused(parlour):
    assert parlour("play tarot --option deals=1 --record games.jsonl").returncode == 0
    done = parlour("review games.jsonl --seat 0")
    assert (done.returncode != 0, done.stdout) == (True, "")
    [line] = done.stderr.splitlines()
    assert "the coach need the fast kernels" in line


@pytest.mark.parametrize("name", game_names())
def test_a_hall_the_coach_and_an_environment_refuse_in_every_game(monkeypatch, name):
    monkeypatch.setattr(_appraisal, "extension", lambda _: None)
    for ask in (
        lambda: bot_seat(name, "search?budget=1"),
        lambda: connect_bot("", BotSpec.parse("search")),
        lambda: coach.coach_of(name),
        lambda: envs.gym(name, "search"),
        lambda: find_game(name).bots["search"](None),
    ):
        with pytest.raises(ParlourError, match=REFUSAL):
            ask()
    assert find_house_bot(find_game(name), "heuristic") is find_game(name).bots["heuristic"]
