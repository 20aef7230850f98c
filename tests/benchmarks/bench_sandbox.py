"""What the sandbox costs a Python bot, over whole games of Guillotine."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from parlour import find_game
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.table import EmbeddedTable
from parlour.messages.tables import TimeControl
from tests.support.bots import SOURCES

GAMES = 20
ROUNDS = 3


def seconds_a_game(path, sandbox):
    """With the start of its processes, against three `heuristic` bots."""
    game, began = find_game("guillotine"), time.perf_counter()
    bots = [BotSpec.parse(it) for it in (str(path), *["heuristic"] * 3)]
    with EmbeddedTable(game, game.options(), bots, TimeControl(), sandbox) as table:
        assert not any(table.play(str(seed)).ejections for seed in range(GAMES))
    return (time.perf_counter() - began) / GAMES


def main():
    with TemporaryDirectory() as folder:
        (path := Path(folder, "bot.py")).write_text(SOURCES["bot.py"])
        rounds = [
            [seconds_a_game(path, it) for it in (None, Sandbox.require())] for _ in range(ROUNDS)
        ]
    plain, sandboxed = map(median, zip(*rounds, strict=True))
    print(
        f"{1000 * plain:.0f} ms a game, and {1000 * sandboxed:.0f} sandboxed: "
        f"{sandboxed / plain:.2f} times"
    )
