"""Four-seat Tarot on a hall beside boardgame.io, with every move committed to disk."""

import resource
import tempfile
import time
from pathlib import Path
from statistics import median

import uvloop

from parlour_ops.stack.local.plan import redis_url
from tests.benchmarks import boardgameio
from tests.benchmarks.hall_load import load, make_accounts
from tests.benchmarks.measuring import report
from tests.support.hall import Hall

ROUNDS = 3
COMMAND = "play", "tarot", "--stack", "--games=2000", "--parallel=200", *["--bot=random"] * 4


def medians(*contestants):
    """Over rounds in which they take turns."""
    rounds = [[measure() for measure in contestants] for _ in range(ROUNDS)]
    return map(median, zip(*rounds, strict=True))


def at_most(work, ours, peer, theirs, target, unit):
    verdict = "met" if ours <= target * theirs else "MISSED"
    print(
        f"{work}: {ours:,.2f} {unit}; {peer}: {theirs:,.2f}; "
        f"{ours / theirs:.2f} × against at most {target} ×: {verdict}",
        flush=True,
    )


def main():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    with tempfile.TemporaryDirectory() as folder, Hall(Path(folder)) as hall:
        store = redis_url(hall.home, hall.ports.redis).replace("/0", "/1")
        accounts = uvloop.run(make_accounts(hall, 800))
        four = dict(list(accounts.items())[:4])

        def run(*arguments, **settings):
            return uvloop.run(load(hall, *arguments, **settings))

        def peer(*arguments, figure="rate"):
            return lambda: boardgameio.measure(*arguments)[figure]

        def whole_command():
            start = time.perf_counter()
            games = hall.shell.json_lines(*COMMAND)
            return sum(game["moves"] for game in games) / (time.perf_counter() - start)

        like, on_redis = medians(
            lambda: run(accounts, 200, deals=2, live=True).rate, peer(200, 2, store)
        )
        work = "800 connections at 200 tables, all following live"
        report(work, like, "boardgame.io on Redis", on_redis, 1.2, "moves/s")
        spread = run(accounts, 200, deals=2).rate
        print(f"  telling only the next seat: {spread:,.0f} moves/s, {spread / on_redis:.2f} ×")

        batched, command, in_memory = medians(
            lambda: run(four, 200, deals=6).rate, whole_command, peer(200, 2)
        )
        report("4 bots at 200 tables", batched, "boardgame.io in memory", in_memory, 8, "moves/s")
        live = run(four, 200, deals=3, live=True).rate
        print(f"  all four following live: {live:,.0f} moves/s, {live / in_memory:.2f} ×")
        report("parlour play --stack", command, "boardgame.io in memory", in_memory, 6, "moves/s")

        ours, theirs = medians(
            lambda: run(four, 1, deals=25).median, peer(1, 30, store, figure="median")
        )
        at_most("One table", ours * 1e3, "boardgame.io on Redis", theirs * 1e3, 1, "ms a move")

        crowded = run(four, 2000, deals=1).cpu_per_move
        usual = run(four, 200, deals=1).cpu_per_move
        at_most("2,000 tables", crowded * 1e6, "200 tables", usual * 1e6, 1.2, "µs of CPU a move")
