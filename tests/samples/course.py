"""Writes the sample of a class: `python -m tests.samples.course FOLDER [PARLOUR]`.

It follows the class guide, with this `parlour` or with the one of a release. Beside the backup it
keeps what that program said of the class, and the folder of a tournament that it played locally.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.support.class_bots import write_bots
from tests.support.hall import Hall

STUDENTS = {"Student A": "first", "Student B": "last", "Student C": "middle", "Student D": None}
TERMS = """
name = "{name}"
game = "dominoes"
deals = 20
seed = "sample"
options.deals = 1
marks.bands = [{{mark = 40}}, {{mark = 60, level = "heuristic"}}]
entrants = [{entrants}, "heuristic", "random"]
"""


def run_class(shell):
    rows = (f"{name},S00{at},{'AB'[at % 2]}\n" for at, name in enumerate(STUDENTS))
    shell.write("class.csv", "Name,Student ID,Section\n" + "".join(rows))
    shell.run("account", "add", "--from", "class.csv")
    shell.write("final.toml", TERMS.format(name="final", entrants='"*"') + "submissions = true\n")
    shell.run("submissions", "terms", "final.toml", "--deadline", "2099-03-20T17:00Z")
    shell.write("broken.py", "def play(turn:\n")
    dominoes = "--game", "dominoes"
    for name, bot in STUDENTS.items():
        if bot:
            shell.run("submit", f"{bot}.py", *dominoes, "--student", name)
    shell.run("submit", "drawing.py", *dominoes, "--student", "Student A")
    shell.run("submissions", "activate", 1, *dominoes, "--student", "Student A")
    shell.run("submit", "broken.py", *dominoes, "--student", "Student B", status=1)
    shell.run("submissions", "extend", "Student C", "2099-03-27T17:00Z", *dominoes)
    shell.run("tournament", "run", "final.toml", "--stack")
    shell.run("tournament", "grades", "final", "--publish")


def main(folder, program=None):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, Hall(Path(scratch), program) as hall:
        shell = hall.shell
        write_bots(shell)
        run_class(shell)
        shell.run("backup", folder / "hall.backup")
        local = TERMS.format(name="local", entrants='"first.py", "last.py"')
        shell.run("tournament", "run", shell.write("local.toml", local))
        shutil.copy(shell.folder / "local.toml", folder)
        shutil.copytree(hall.home.path / "tournaments", folder / "tournaments")
        for name, words in {
            "hand-ins": ("submissions", "list", "--game", "dominoes"),
            "marks": ("tournament", "grades", "final"),
            "local-marks": ("tournament", "grades", "local", "local.toml"),
        }.items():
            (folder / f"{name}.json").write_text(shell.run(*words, "--json").stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
