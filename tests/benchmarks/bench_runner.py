"""A class's tournament on a hall: 60 mixed submissions, and 100 one-hand deals of Dominoes each."""

import asyncio
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from parlour_ops.stack.local.process_list import read_processes
from tests.support.course import hand_in_all, honest_files, write_terms
from tests.support.hall import Hall

DEALS = 100


def megabytes(runner):
    """Of the runner and its workers, without the bots."""
    return sum(it.memory_info().rss for it in (runner, *runner.children())) >> 20


def main():
    with TemporaryDirectory() as folder, Hall(Path(folder)) as hall:
        terms, began = write_terms(hall.shell, DEALS), time.monotonic()
        asyncio.run(hand_in_all(hall, {f"s{n}-": honest_files(n) for n in range(60)}))
        print(f"60 hand-ins built and tried in {time.monotonic() - began:.0f} s", flush=True)
        [runner] = (
            psutil.Process(it.pid) for it in read_processes(hall.home) if it.name == "runner"
        )
        began, memory = time.monotonic(), []
        running = hall.shell.start("tournament", "run", terms, "--stack")
        while running.poll() is None:
            time.sleep(1)
            memory.append(megabytes(runner))
        seconds = time.monotonic() - began
        [standings] = hall.shell.json_lines("tournament", "standings")
    forfeits = sum(sum(row["forfeits"].values()) for row in standings["rows"])
    print(
        f"{standings['tournament']['played']:,} games in {seconds:.0f} s, with {forfeits} forfeits"
    )
    quarters = (memory[(len(memory) - 1) * it // 4] for it in range(1, 5))
    print(f"The runner's memory at each quarter: {', '.join(map(str, quarters))} MB")
