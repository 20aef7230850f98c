"""The comparisons behind the manual's figures for hold'em's house bots.

They take about fifty minutes of one core. As a module, it takes the numbers of some, from 0.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from parlour._statistics.intervals import Samples
from parlour_arena.standings.measure import Measure
from tests.benchmarks.bench_house_bots import challenger, chosen, compare, leads_in
from tests.unit.arena.building import terms

SEED = 73_001
SHOWS_WITHIN = 1500
"""The deals within which the lead over a simple bot should show, on nine seeds in ten."""
HEADS_UP = ("--players", "2")


def rival(style):
    return f"tests/support/games/holdem_rivals.py?style={style}"


COMPARISONS = {
    0: ("search", "heuristic", 4000, HEADS_UP),
    1: ("search", "heuristic", 1000, (*HEADS_UP, "--option", "stack=20")),
    2: ("search", "heuristic", 5000, ("--players", "6")),
    4: ("search", rival("station"), 500, HEADS_UP),
    5: ("search", rival("maniac"), 2000, HEADS_UP),
    6: ("search", rival("shover"), 4000, HEADS_UP),
    7: ("search", rival("waiter"), 1500, HEADS_UP),
    8: ("search", rival("needler"), 2500, HEADS_UP),
    9: ("search", rival("trapper"), 1500, HEADS_UP),
    10: ("search", rival("raiser"), 1500, HEADS_UP),
    11: ("search", rival("overbettor"), 2000, HEADS_UP),
    12: ("search", "heuristic", 2500, (*HEADS_UP, "--option", "stack=20")),
    13: ("heuristic", rival("maniac"), 3000, HEADS_UP),
    14: ("heuristic", rival("shover"), 3000, HEADS_UP),
    16: ("search", "search?budget=6", 1000, HEADS_UP),
    17: ("search", rival("rock"), 3000, HEADS_UP),
    18: ("search", rival("regular"), 2500, HEADS_UP),
    19: ("search", rival("bully"), 1500, HEADS_UP),
    20: ("search", challenger("holdem_small_ball"), 4000, HEADS_UP),
    21: ("search", challenger("holdem_jam"), 4000, HEADS_UP),
    22: ("search", challenger("holdem_always_all_in"), 4000, HEADS_UP),
    23: ("search", challenger("holdem_waits_for_tens"), 1500, HEADS_UP),
    24: ("heuristic", challenger("holdem_jam"), 4000, HEADS_UP),
    25: ("search", rival("bully"), 10_000, HEADS_UP),
    26: ("search", "search?budget=6", 8000, HEADS_UP),
}
"""By number, which is added to the seed."""


def power(leads):
    """How often the interval is clear of zero, in samples drawn again from the measured deals."""
    bounds = Measure(terms(2, "holdem", 2, options={"hands": 1})).bounds.of_difference()
    samples = np.random.default_rng(1).choice(leads, (2000, SHOWS_WITHIN))
    return np.mean(Samples(samples, bounds).intervals()[:, 0] > 0)


def main(numbers=()):
    for number, (a, b, deals, more) in chosen(COMPARISONS, numbers):
        with TemporaryDirectory() as folder:
            games_csv, options = Path(folder, "games.csv"), (*more, "--option", "hands=1")
            result = compare("holdem", a, b, deals, options, SEED + number, games_csv)
            leads = leads_in(games_csv, "holdem", a)
        lead, (low, high) = result["in_unit"]["difference"], result["in_unit"]["interval"]
        print(f"{result['command']}\n  {lead:.0f} ({low:.0f} to {high:.0f})", flush=True)
        if more == HEADS_UP:
            print(f"  shows within {SHOWS_WITHIN:,} deals in {power(leads):.0%}")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])])
