"""The comparisons behind the manual's figures for the house bots of the games other than poker.

They are seeded, time nothing, and take about an hour of one core. As a module, it takes
the numbers of some comparisons, from 0.
"""

import csv
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from parlour._statistics.intervals import Samples
from parlour_arena.standings.measure import Measure
from tests.support.data import DATA
from tests.support.shell import ROOT
from tests.unit.arena.building import terms

SEED = 91_001
ONE_DEAL = ("--option", "deals=1")
SHOWS_WITHIN = {"tarot": 400, "dominoes": 400, "carcassonne": 30}
"""The deals within which the lead over `heuristic` should show, on nine seeds in ten."""


def rival(game, style):
    return f"tests/support/rivals/{game}.py?style={style}"


def challenger(name):
    """A short bot written to beat the house bots. It is kept beside the outside data."""
    return DATA.parent / f"cases/challengers/{name}.py"


COMPARISONS = {
    0: ("tarot", "search", "heuristic", 600, ONE_DEAL),
    1: ("dominoes", "search", "heuristic", 800, ONE_DEAL),
    2: ("carcassonne", "search", "heuristic", 15, ()),
    3: ("guillotine", "search", "heuristic", 40, ()),
    8: ("tarot", "search", rival("tarot", "linear"), 250, ONE_DEAL),
    9: ("tarot", "search", rival("tarot", "miser"), 250, ONE_DEAL),
    10: ("tarot", "search", rival("tarot", "bully"), 60, ONE_DEAL),
    11: ("tarot", "search", rival("tarot", "hoarder"), 80, ONE_DEAL),
    **dict(
        enumerate(
            (
                (game, bot, rival(file, style), deals, more)
                for game, bot, file, styles, deals, more in [
                    ("dominoes", "search", "dominoes", "miser planner shaper", 200, ONE_DEAL),
                    (
                        "guillotine",
                        "search?budget=30000",
                        "dominoes",
                        "miser planner shaper",
                        40,
                        (),
                    ),
                    (
                        "carcassonne",
                        "search?budget=500",
                        "carcassonne",
                        "builder farmer sprinter",
                        12,
                        (),
                    ),
                ]
                for style in styles.split()
            ),
            12,
        )
    ),
    21: ("tarot", "search?budget=30000", "search?budget=1", 500, ONE_DEAL),
    22: ("dominoes", "search?budget=30000", "search?budget=1", 2000, ONE_DEAL),
    23: ("carcassonne", "search?budget=500", "search?budget=1", 70, ()),
    24: ("tarot", "search", "heuristic", 150, (*ONE_DEAL, "--players", "3")),
    25: ("tarot", "search", "heuristic", 300, (*ONE_DEAL, "--players", "5")),
    27: ("tarot", "search", challenger("tarot_linear_bidder"), 400, ONE_DEAL),
    28: ("tarot", "heuristic", challenger("tarot_linear_bidder"), 1000, ONE_DEAL),
}
"""By number, which is added to the seed."""


def chosen(comparisons, numbers):
    for number in numbers or comparisons:
        absent = [it for it in comparisons[number] if isinstance(it, Path) and not it.exists()]
        if absent:
            print(f"Skipped: there is no {absent[0]}")
        else:
            yield number, comparisons[number]


def compare(game, a, b, deals, more, seed, games_csv):
    command = [sys.executable, "-m", "parlour_ops", "compare", a, b, "--game", game, *more]
    command += ["--deals", str(deals), "--seed", str(seed), "--move-time", "60"]
    command += ["--workers", "1", "--json", "--games-csv", games_csv]
    return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)


def leads_in(games_csv, game, bot):
    """For each deal, the lead of a bot over the other, as `compare` counts it."""
    measure, leads = Measure(terms(2, game, 2 if game == "carcassonne" else 4)), defaultdict(float)
    for row in csv.DictReader(games_csv.read_text("utf-8-sig").splitlines()):
        wins = {"win": 1, "tie": 0.5}.get(row["outcome"], 0)
        earned = wins if measure.measure == "wins" else measure.sign * float(row["score"])
        if row["entrant"]:
            leads[row["deal"]] += earned / 2 if row["entrant"] == bot else -earned / 2
    return [*leads.values()]


def power(game, leads):
    """How often the interval is clear of zero, in samples drawn again from the measured deals."""
    players, options = (2, {}) if game == "carcassonne" else (4, {"deals": 1})
    bounds = Measure(terms(2, game, players, options=options)).bounds.of_difference()
    samples = np.random.default_rng(1).choice(leads, (2000, SHOWS_WITHIN[game]))
    return np.mean(Samples(samples, bounds).intervals()[:, 0] > 0)


def main(numbers=()):
    for number, (game, a, b, deals, more) in chosen(COMPARISONS, numbers):
        with TemporaryDirectory() as folder:
            games_csv = Path(folder, "games.csv")
            result = compare(game, a, b, deals, more, SEED + number, games_csv)
            leads = leads_in(games_csv, game, a)
        lead, (low, high) = result["difference"], result["interval"]
        print(f"{result['command']}\n  {lead:.2f} ({low:.2f} to {high:.2f})", flush=True)
        if game in SHOWS_WITHIN and a == "search" and b == "heuristic":
            print(f"  shows within {SHOWS_WITHIN[game]} deals in {power(game, leads):.0%}")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])])
