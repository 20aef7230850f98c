"""What the sandbox costs a Python bot, over whole games of Guillotine and in a block of deals."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from parlour import find_game
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.block import play_block
from parlour._embedded.table import EmbeddedTable
from parlour.messages.tables import TimeControl
from tests.support.blocks import block, faults
from tests.support.bots import SOURCES

GAMES = 20
BLOCK = 500
ROUNDS = 3


def seconds_a_game(path, sandbox):
    """With the start of its processes, against three `heuristic` bots."""
    game, began = find_game("guillotine"), time.perf_counter()
    bots = [BotSpec.parse(it) for it in (str(path), *["heuristic"] * 3)]
    with EmbeddedTable(game, game.options(), bots, TimeControl(), sandbox) as table:
        assert not any(table.play(str(seed)).ejections for seed in range(GAMES))
    return (time.perf_counter() - began) / GAMES


def seconds_a_deal(path, sandbox):
    """In a block of one-hand games of Dominoes, as a bot is marked."""
    games, began = block(BLOCK), time.perf_counter()
    with own_core():
        assert not any(faults(play_block(BotSpec.parse(str(path)), games, sandbox)))
    return (time.perf_counter() - began) / BLOCK


def main():
    with TemporaryDirectory() as folder:
        (path := Path(folder, "bot.py")).write_text(SOURCES["bot.py"])
        for measure, unit in (seconds_a_game, "game"), (seconds_a_deal, "deal in a block"):
            walls = None, Sandbox.require()
            rounds = [[measure(path, each) for each in walls] for _ in range(ROUNDS)]
            plain, sandboxed = map(median, zip(*rounds, strict=True))
            print(
                f"{1000 * plain:.1f} ms a {unit}, and {1000 * sandboxed:.1f} sandboxed: "
                f"{sandboxed / plain:.2f} times"
            )
