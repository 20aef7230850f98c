"""The samples behind the manual's figures for poker's `search`, in big blinds for 100 hands.

Each is played once, with a size and a seed that were fixed beforehand. They take about forty-five
minutes of one core. As a module, it takes the numbers of some, from 1.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.bench_house_bots import challenger, chosen, compare
from tests.benchmarks.released_search import released_search
from tests.support.shell import ROOT

SEED = 34_000
RELEASED = "the released search"

SAMPLES = {
    1: ("exploit", "holdem", 2, RELEASED, 600),
    2: ("exploit", "holdem", 2, "search", 800),
    3: ("compare", "holdem", 2, challenger("holdem_always_all_in"), 2500),
    4: ("compare", "holdem", 2, challenger("holdem_check_raiser"), 4500),
    5: ("compare", "holdem", 2, challenger("holdem_jam"), 8000),
    6: ("compare", "holdem", 2, challenger("holdem_small_ball"), 4500),
    7: ("compare", "holdem", 2, challenger("holdem_stabber"), 4500),
    8: ("compare", "holdem", 2, challenger("holdem_waits_for_tens"), 4000),
    9: ("compare", "holdem", 2, "heuristic", 2500),
    10: ("compare", "holdem", 6, "heuristic", 5000),
    11: ("compare", "omaha", 2, "heuristic", 1000),
}
"""The command, game, seats, bot and deals, under a number that is added to the seed."""


def won_by_exploit(game, bot, deals, seed):
    bot = released_search() if bot == RELEASED else bot
    command = [sys.executable, "-m", "parlour_ops", "exploit", bot, "--game", game]
    command += ["--deals", str(deals), "--seed", str(seed), "--move-time", "60"]
    command += ["--workers", "1", "--json"]
    result = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    return result["command"], result["mean"], result["interval"]


def lead_of_search(game, players, bot, deals, seed):
    options = ("--players", str(players), "--option", "hands=1")
    with TemporaryDirectory() as folder:
        result = compare(game, "search", bot, deals, options, seed, Path(folder, "games.csv"))
    return result["command"], result["in_unit"]["difference"], result["in_unit"]["interval"]


def main(numbers=()):
    for number, (kind, game, players, bot, deals) in chosen(SAMPLES, numbers):
        if kind == "exploit":
            command, mean, (low, high) = won_by_exploit(game, bot, deals, SEED + number)
        else:
            command, mean, (low, high) = lead_of_search(game, players, bot, deals, SEED + number)
        print(f"{command}\n  {mean:.0f} ({low:.0f} to {high:.0f})", flush=True)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])])
