"""The samples behind the manual's figures for `search` in the games other than poker.

Each is played once, with a size and a seed that were fixed beforehand. The usual ones take about
fifty minutes of one core. As a module, it takes the numbers of some. Only so does it play those of
ten times the budget, which take about three hours.
"""

import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from parlour import find_game
from tests.benchmarks.released_search import released_search
from tests.support.data import DATA
from tests.support.shell import ROOT

SEED = 34_100
ONE_DEAL = ("--option", "deals=1")
RELEASED, TENFOLD = "the released search", "ten times the budget"

SAMPLES = {
    1: ("tarot", "search", RELEASED, 2400, ONE_DEAL),
    2: ("tarot", "search", RELEASED, 400, (*ONE_DEAL, "--players", "3")),
    3: ("tarot", "search", RELEASED, 600, (*ONE_DEAL, "--players", "5")),
    4: ("dominoes", "search", RELEASED, 2500, ONE_DEAL),
    5: ("guillotine", "search", RELEASED, 300, ()),
    6: ("carcassonne", "search", RELEASED, 60, ()),
    7: ("tarot", "search", "heuristic", 600, ONE_DEAL),
    8: ("dominoes", "search", "heuristic", 800, ONE_DEAL),
    9: ("guillotine", "search", "heuristic", 60, ()),
    10: ("carcassonne", "search", "heuristic", 15, ()),
    11: ("tarot", TENFOLD, "search", 3000, ONE_DEAL),
    12: ("carcassonne", TENFOLD, "search", 100, ()),
    13: ("dominoes", TENFOLD, "search", 3000, ONE_DEAL),
    14: ("guillotine", TENFOLD, "search", 150, ()),
}
"""The game, the two bots, the deals and the options, under a number that is added to the seed."""


def challenger(name):
    """A short bot written to beat the house bots. It is kept beside the outside data."""
    return DATA.parent / f"cases/challengers/{name}.py"


def chosen(samples, numbers):
    for number in numbers or samples:
        absent = [part for part in samples[number] if isinstance(part, Path) and not part.exists()]
        if absent:
            print(f"Skipped: there is no {absent[0]}")
        else:
            yield number, samples[number]


def spec_of(bot, game):
    if bot == TENFOLD:
        return f"search?budget={10 * find_game(game).bots['search'].budget}"
    return released_search() if bot == RELEASED else bot


def compare(game, a, b, deals, more, seed, games_csv):
    command = [sys.executable, "-m", "parlour_ops", "compare", a, b, "--game", game, *more]
    command += ["--deals", str(deals), "--seed", str(seed), "--move-time", "60"]
    command += ["--workers", "1", "--json", "--games-csv", games_csv]
    return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)


def milliseconds_a_move(games_csv):
    times, moves = Counter(), Counter()
    for row in csv.DictReader(games_csv.read_text("utf-8-sig").splitlines()):
        times[row["entrant"]] += float(row["thinking_ms"])
        moves[row["entrant"]] += int(row["moves"])
    return {bot: times[bot] / moves[bot] for bot in times if bot}


def main(numbers=()):
    usual = [number for number, sample in SAMPLES.items() if TENFOLD not in sample]
    for number, (game, a, b, deals, more) in chosen(SAMPLES, numbers or usual):
        with TemporaryDirectory() as folder:
            games_csv = Path(folder, "games.csv")
            bots = spec_of(a, game), spec_of(b, game)
            result = compare(game, *bots, deals, more, SEED + number, games_csv)
            times = milliseconds_a_move(games_csv)
        lead, (low, high) = result["difference"], result["interval"]
        print(f"{result['command']}\n  {lead:.2f} ({low:.2f} to {high:.2f})")
        for bot, milliseconds in times.items():
            print(f"  {milliseconds:.1f} ms a move: {bot}", flush=True)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])])
