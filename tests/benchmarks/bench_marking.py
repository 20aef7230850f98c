"""What marking a class costs, beside the same games with no sandbox and no hall.

Each way is a whole command, on every core, with nothing stored from an earlier one. All three must
give the same marks. The bots hardly think, so that no cost of marking hides behind their time.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.class_bots import BOTS, HOUSE
from tests.support.hall import Hall
from tests.support.shell import Shell

CLASSES = (12, 200, 4), (60, 1000, 1.5)
"""The bots, the deals, and the most that marking may cost as a multiple of the plain games."""
TERMS = """
name = "hw"
game = "dominoes"
seed = "class"
options.deals = 1
marks.scale = {random = 50, heuristic = 90}
"""


def write_class(shell, bots, deals):
    """Each bot's files differ, so that none is spared its games."""
    (shell.folder / "in").mkdir()
    names, sources = [f"student{number}" for number in range(bots)], list(BOTS.values())
    for number, name in enumerate(names):
        shell.write(f"in/{name}.py", f"{sources[number % len(sources)]}# {name}\n")
    shell.write("class.csv", "\n".join(["Name", *names]))
    terms, files = f"{TERMS}deals = {deals}\n", ", ".join(f'"in/{name}.py"' for name in names)
    shell.write("plain.toml", f"{terms}entrants = [{files}, {HOUSE}]\nsandbox = false")
    shell.write("hw.toml", f'{terms}entrants = ["*", {HOUSE}]\nsubmissions = true')


def timed(shell, *words):
    began = time.perf_counter()
    shell.run(*words)
    return time.perf_counter() - began


def by_name(marks):
    return {mark["name"]: mark["mark"] for mark in marks}


def plain(folder, bots, deals):
    write_class(shell := Shell(folder, folder / "home"), bots, deals)
    seconds = timed(shell, "tournament", "run", "plain.toml")
    return seconds, by_name(*shell.json_lines("tournament", "grades", "hw"))


def with_no_hall(folder, bots, deals):
    """This has each hand-in's trial too, the list of bots that play alike, and the gradebook."""
    write_class(shell := Shell(folder, folder / "home"), bots, deals)
    command = "mark", "hw.toml", "in", "--gradebook", "class.csv"
    return timed(shell, *command), by_name(shell.json_lines(*command)[0]["marks"])


def on_a_hall(folder, bots, deals):
    """The hand-ins have had their trials, as they do when they come."""
    with Hall(folder) as hall:
        write_class(shell := hall.shell, bots, deals)
        shell.run("account", "add", "--from", "class.csv")
        shell.run("submissions", "terms", "hw.toml")
        shell.run("submissions", "import", "in")
        seconds = timed(shell, "tournament", "run", "hw.toml", "--stack")
        return seconds, by_name(*shell.json_lines("tournament", "grades", "hw", "--stack"))


def measured(way, bots, deals):
    with TemporaryDirectory() as folder:
        return way(Path(folder), bots, deals)


def main(classes=CLASSES):
    for bots, deals, target in classes:
        least, expected = measured(plain, bots, deals)
        print(f"{bots} bots on {deals:,} deals, with no sandbox and no hall: {least:.1f} s")
        for name, way in ("parlour mark", with_no_hall), ("on a hall", on_a_hall):
            seconds, marks = measured(way, bots, deals)
            assert marks == expected
            ratio = seconds / least
            print(
                f"  {name}: {seconds:.1f} s; {ratio:.2f} × against a limit of {target} ×: "
                f"{'met' if ratio <= target else 'MISSED'}",
                flush=True,
            )
