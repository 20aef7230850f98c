"""What the sandbox costs `parlour compare` with a Python bot, which starts afresh for each game."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.bots import SOURCES
from tests.support.shell import Shell

COMMAND = "compare", "bot.py", "heuristic", "--game", "dominoes", "--option", "deals=1"
DEALS = 200, 2000
ROUNDS = 3
TARGET = 3


def seconds(shell, *words):
    began = time.perf_counter()
    shell.run(*COMMAND, "--seed", 1, *words)
    return time.perf_counter() - began


def main():
    with TemporaryDirectory() as folder:
        shell = Shell(Path(folder), Path(folder, "home"))
        shell.write("bot.py", SOURCES["bot.py"])
        for deals in DEALS:
            ways = ("--deals", deals), ("--deals", deals, "--sandbox")
            rounds = [[seconds(shell, *way) for way in ways] for _ in range(ROUNDS)]
            plain, sandboxed = map(median, zip(*rounds, strict=True))
            ratio = sandboxed / plain
            verdict = "met" if ratio <= TARGET else "MISSED"
            print(
                f"{deals:,} deals: {plain:.1f} s, and {sandboxed:.1f} s in the sandbox; "
                f"{ratio:.2f} × against at most {TARGET} ×: {verdict}",
                flush=True,
            )
