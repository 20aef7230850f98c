"""How long each command and page takes, on a small input and on one ten times the usual size.

It prints a table, with the longest waits first. A command's time includes starting Python.
"""

import asyncio
import csv
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.waits import commands, inputs, pages
from tests.benchmarks.waits.timer import Timer
from tests.support.hall import Hall


def url_of(shell, student):
    with (shell.folder / "credentials.csv").open(encoding="utf-8-sig") as file:
        return next(row["URL"] for row in csv.DictReader(file) if row["Name"] == student)


def measure(size):
    """Return the seconds of each command and page, by its name."""
    with TemporaryDirectory() as folder:
        hall, (_, student, other) = Hall(Path(folder)), inputs.student_names(3)
        values = size._asdict() | {"last": f"{size.records - 1:012x}"}
        run = Timer(hall.shell, student=student, other=other, **values)
        inputs.write_class(hall.shell, size)
        inputs.write_records(hall.shell, size)
        commands.alone(run)
        commands.marking_alone(run)
        try:
            run("up")
            commands.setting_up(run, hall, size)
            commands.marking(run)
            run.values["url"] = url_of(hall.shell, student)
            asyncio.run(pages.open_pages(run, hall))
            commands.playing(run)
            commands.ending_the_term(run)
        finally:
            hall.shell.run("down")
        return run.seconds


def main():
    small, large = measure(inputs.SMALL), measure(inputs.LARGE)
    print(f"Small is {inputs.SMALL}, and large is {inputs.LARGE}.\n")
    print(f"{'Small':>8} {'Large':>8}  Seconds of")
    for name in sorted(large, key=large.get, reverse=True):
        print(f"{small[name]:8.2f} {large[name]:8.2f}  {name}")
