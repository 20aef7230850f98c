"""The comparisons behind the manual's figures for hold'em's house bots. They take half an hour."""

import json
import subprocess
import sys

from tests.support.shell import ROOT

SEED = 73_001
HEADS_UP = ("--players", "2")


def rival(style):
    return f"tests/support/holdem_rivals.py?style={style}"


COMPARISONS = [
    ("search", "heuristic", 4000, HEADS_UP),
    ("search", "heuristic", 1000, (*HEADS_UP, "--option", "stack=20")),
    ("search", "heuristic", 5000, ("--players", "6")),
    ("search", "search-1", 1500, HEADS_UP),
    ("search", rival("station"), 500, HEADS_UP),
    ("search", rival("maniac"), 2000, HEADS_UP),
    ("search", rival("shover"), 4000, HEADS_UP),
    ("search", rival("waiter"), 1500, HEADS_UP),
    ("search", rival("needler"), 2500, HEADS_UP),
    ("search", rival("trapper"), 1500, HEADS_UP),
    ("search", rival("raiser"), 1500, HEADS_UP),
    ("search", rival("overbettor"), 2000, HEADS_UP),
    ("search", "heuristic", 2500, (*HEADS_UP, "--option", "stack=20")),
    ("heuristic", rival("maniac"), 3000, HEADS_UP),
    ("heuristic", rival("shover"), 3000, HEADS_UP),
    ("heuristic", "heuristic-1", 1500, HEADS_UP),
    ("search", "search?budget=6", 1000, HEADS_UP),
    ("search", rival("rock"), 3000, HEADS_UP),
    ("search", rival("regular"), 2500, HEADS_UP),
    ("search", rival("bully"), 1500, HEADS_UP),
]


def compare(a, b, deals, more, seed):
    command = [sys.executable, "-m", "parlour_ops", "compare", a, b, "--game", "holdem", *more]
    command += ["--option", "hands=1", "--deals", str(deals), "--seed", str(seed)]
    done = subprocess.run(
        [*command, "--workers", "1", "--json"], cwd=ROOT, capture_output=True, check=True
    )
    return json.loads(done.stdout)


def main():
    for number, (a, b, deals, more) in enumerate(COMPARISONS):
        result = compare(a, b, deals, more, SEED + number)
        lead, (low, high) = result["in_unit"]["difference"], result["in_unit"]["interval"]
        print(
            f"{result['command']}\n  {lead:.0f} ({low:.0f} to {high:.0f}) {result['unit']}: "
            f"{'met' if low > 0 else 'MISSED'}",
            flush=True,
        )
