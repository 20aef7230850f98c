"""Four-seat Tarot on a hall beside boardgame.io, with every move committed to disk."""

import resource
import tempfile
import time
from math import inf
from pathlib import Path
from statistics import median

import uvloop

from parlour_ops.stack.local.plan import redis_url
from tests.benchmarks import boardgameio
from tests.benchmarks.hall_load import load, make_accounts
from tests.support.hall import Hall

ROUNDS = 5
COMMAND = "play", "tarot", "--stack", "--games=2000", "--parallel=200", *["--bot=random"] * 4


def in_turns(*contestants):
    """Return each one's figures, from rounds in which they take turns."""
    rounds = [[measure() for measure in contestants] for _ in range(ROUNDS)]
    return zip(*rounds, strict=True)


def report(work, ours, peer, theirs, unit, *, least=0, most=inf):
    """A ratio is of two figures from one round."""
    ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
    verdict = "met" if least <= median(ratios) <= most else "MISSED"
    target = f"at least {least} ×" if least else f"at most {most} ×"
    print(
        f"{work}: {median(ours):,.2f} {unit}; {peer}: {median(theirs):,.2f}; "
        f"{median(ratios):.2f} × ({ratios[0]:.2f} to {ratios[-1]:.2f}) against {target}: {verdict}",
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

        def peer(*arguments):
            return lambda: boardgameio.measure(*arguments)["rate"]

        def whole_command():
            start = time.perf_counter()
            games = hall.shell.json_lines(*COMMAND)
            return sum(game["moves"] for game in games) / (time.perf_counter() - start)

        like, on_redis = in_turns(
            lambda: run(accounts, 200, deals=2, live=True).rate, peer(200, 2, store)
        )
        work = "800 connections at 200 tables, all following live"
        report(work, like, "boardgame.io on Redis", on_redis, "moves/s", least=2.5)

        batched, command, in_memory = in_turns(
            lambda: run(four, 200, deals=6).rate, whole_command, peer(200, 2)
        )
        name = "boardgame.io in memory"
        report("4 bots at 200 tables", batched, name, in_memory, "moves/s", least=10)
        report("parlour play --stack", command, name, in_memory, "moves/s", least=8)

        ours, theirs = in_turns(
            lambda: 1e3 * run(four, 1, deals=25).median,
            lambda: 1e3 * boardgameio.measure(1, 30, store)["median"],
        )
        report("One table", ours, "boardgame.io on Redis", theirs, "ms a move", most=0.7)

        crowded, usual = in_turns(
            lambda: 1e6 * run(four, 2000, deals=1).cpu_per_move,
            lambda: 1e6 * run(four, 200, deals=1).cpu_per_move,
        )
        report("2,000 tables", crowded, "200 tables", usual, "µs of CPU a move", most=1.1)
