"""Without a compiler, the answers are those of the kernel to the last bit."""

import json
import subprocess
import sys

import numpy as np
import pytest

from parlour_poker.evaluator import _kernel, portable
from parlour_poker.evaluator.spot import read_spot

SPOTS = [
    (["AhKh", "QsQd"], "", ""),
    (["AA", "KQs:0.333331"], "", ""),
    (["AhKh", "Qh2h", "7c7d"], "", "3h 7s"),
    (["QQ+, AKs:0.37", "JTs, 99:0.011, AA"], "Kc7c2c", ""),
    (["TT+", "AQs+:0.7", "76s"], "Kc7d2h9h", "As"),
    (["AA, KK:0.000001", "AA, KK:0.000001", "AA, KK:0.000001"], "2c3c4c5c6c", ""),
    (["AhKh", "QsQd", "2c2d", "3c3d", "4c4d", "5c5d", "6c6d", "7c7d", "98s"], "Th9h2s", ""),
]
PARLOUR = "from parlour_ops.cli import main; main()"
WITHOUT_KERNELS = """
import sys
for package in ("", "_carcassonne", "_dominoes", "_poker", "_tarot"):
    sys.modules[f"parlour{package}.kernel._kernel"] = None
for package in ("evaluator", "bots.solver"):
    sys.modules[f"parlour_poker.{package}._kernel"] = None
"""


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, ValueError) as error:
        return type(error), str(error)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_hands_have_the_same_values(deal, size):
    hands = deal(20_000, size)
    values = _kernel.eval_many(hands)
    assert portable.eval_many(hands) == values
    assert portable.eval_many(hands.tobytes(), size=size) == values
    assert portable.eval_many(hands[::-3, ::-1]) == values[::-3]
    if single := {5: portable.eval5, 7: portable.eval7}.get(size):
        assert list(map(single, hands.tolist())) == values.tolist()


@pytest.mark.parametrize("last", [51, 3, 52, -1, 256, 1 << 70, 9.0, "As", None, np.int8(9)])
def test_an_odd_card_is_read_or_refused_alike(last):
    for hand in ([0, 1, 2, 3, last], (0, 1, 2, last)):
        assert outcome(portable.eval5, hand) == outcome(_kernel.eval5, hand)


@pytest.mark.parametrize(
    ("hands", "size"),
    [
        (b"", 5),
        (bytes([0, 1, 2, 3, 4, 0, 1, 2, 3, 3]), 5),
        (bytes([0, 1, 2, 3, 200]), 5),
        (bytes(16), 7),
        (bytes(7), 0),
        (bytes(7), -7),
        (np.zeros((0, 7), np.uint8), 0),
        (np.zeros((3, 4), np.uint8), 0),
        (np.zeros((3, 6), np.uint8), 7),
        (np.zeros((3, 7), np.int64), 0),
    ],
)
def test_an_odd_batch_is_read_or_refused_alike(hands, size):
    assert outcome(portable.eval_many, hands, size) == outcome(_kernel.eval_many, hands, size)


@pytest.mark.parametrize(("hands", "board", "dead"), SPOTS)
def test_each_part_of_an_equity_is_the_same(hands, board, dead):
    spot = read_spot(hands, board, dead)
    assert portable.count_symmetries(spot) == _kernel.count_symmetries(spot)
    seed = (1 << 64) - 5
    assert portable.sample_deals(spot, seed, 700) == _kernel.sample_deals(spot, seed, 700)
    for part in [(0, 1), (1, 3)]:
        assert portable.enumerate_deals(spot, *part) == _kernel.enumerate_deals(spot, *part)


@pytest.mark.parametrize("board", ["Kc7c2c", "Kc7d2h9h", "AsKsQsJsTs"])
def test_a_sweep_of_the_boards_is_the_same(board):
    spot = read_spot(["22+, AKs:0.37", "random, 99:0.011"], board, "3d")
    assert portable.sweep_boards(spot, 0, 23) == _kernel.sweep_boards(spot, 0, 23)


def test_a_seeded_game_is_the_same_and_the_command_says_once_what_is_missing(tmp_path):
    def play(prelude):
        record = tmp_path / f"{len(prelude)}.jsonl"
        words = "play holdem --players 2 --bot heuristic --bot heuristic --seed 7 --option hands=4"
        command = [sys.executable, "-c", prelude + PARLOUR, *words.split(), "--record", record]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        game = json.loads(record.read_text())
        return game, done.stderr.count("the fast kernels are missing")

    (fast, fast_notes), (slow, slow_notes) = play(""), play(WITHOUT_KERNELS)
    assert (slow["events"], slow["scores"]) == (fast["events"], fast["scores"])
    assert (fast_notes, slow_notes) == (0, 1)
