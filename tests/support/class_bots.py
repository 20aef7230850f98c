"""Bots for Dominoes that differ in strength, and the marks that they earn on a scale."""

import csv
from collections import defaultdict
from statistics import fmean

BOTS = {
    "first": "def play(turn):\n    return turn.legal[0]\n",
    "last": "def play(turn):\n    return turn.legal[-1]\n",
    "middle": "def play(turn):\n    return turn.legal[len(turn.legal) // 2]\n",
    "drawing": "def play(turn):\n    return turn.random_move()\n",
}
DEALS = 300
TERMS = f"""
game = "dominoes"
deals = {DEALS}
seed = "class"
options.deals = 1
marks.scale = {{random = 50, heuristic = 90}}
"""
HOUSE = '"heuristic", "random"'


def write_bots(shell):
    for name, source in BOTS.items():
        shell.write(f"{name}.py", source)


def marks_from_scores(shell):
    """Work out each bot's mark from its plain scores, with no hall and none of the marking code."""
    files = ", ".join(f'"{name}.py"' for name in BOTS)
    shell.write("alone.toml", f"{TERMS}entrants = [{files}, {HOUSE}]\nsandbox = false\n")
    listed = shell.run("tournament", "run", "alone.toml", "--games-csv", "-").stdout
    scores = defaultdict(list)
    for row in csv.DictReader(listed.lstrip("\ufeff").splitlines()):
        scores[row["entrant"]].append(float(row["score"]))
    assert {len(scores[name]) for name in (*BOTS, "random", "heuristic")} == {DEALS}
    low, high = fmean(scores["random"]), fmean(scores["heuristic"])
    marks = {name: round(50 + 40 * (fmean(scores[name]) - low) / (high - low), 1) for name in BOTS}
    assert len(set(marks.values())) == len(marks)
    return marks
