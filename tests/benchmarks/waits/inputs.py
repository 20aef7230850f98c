"""The files of a class and of a researcher, at two sizes."""

import zipfile
import zlib
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from parlour import read_records
from parlour._store.database.rows import Batch, GameRow
from parlour._store.stored_games import summarise


class Size(NamedTuple):
    students: int
    records: int
    deals: int
    """What each student's bot plays when it is marked."""
    games: int
    """What a command plays when it is told how many."""


SMALL, LARGE = Size(6, 100, 200, 20), Size(600, 100_000, 200, 2000)
TERMS = """\
name = "{name}"
game = "dominoes"
deals = {deals}
seed = "class"
entrants = [{entrants}, "heuristic", "random"]
options.deals = 1
"""
MARKED = """\
late.per_day = 10
marks.bands = [{mark = 40}, {mark = 60, above = "random"}, {mark = 100, above = "heuristic"}]
"""
_SYLLABLES = ["ka", "lo", "mi", "ne", "ru", "sa", "ti", "vo", "ber", "dan", "fél", "gor"]


def student_names(count):
    rng, names = Random(1), {}
    while len(names) < count:
        words = ("".join(rng.choices(_SYLLABLES, k=length)).title() for length in (2, 3))
        names[" ".join(words)] = None
    return list(names)


def bot_source(number):
    """Each has other files, and some of them play alike."""
    place = f"(sum(''.join(turn.legal).encode()) // {number % 97 + 1} + {number}) % len(turn.legal)"
    return f"def play(turn):\n    return turn.legal[{place}]\n"


def write_class(shell, size):
    """A gradebook and a download as Canvas makes them, and the files of some tournaments."""
    rows = ["Student,ID,SIS Login ID,Section,Pair,hw (1)", "Points Possible,,,,,100"]
    (shell.folder / "bots").mkdir()
    with zipfile.ZipFile(shell.folder / "download.zip", "w") as download:
        for number, name in enumerate(student_names(size.students)):
            first, last = name.split()
            rows.append(f'"{last}, {first}",{number + 100},s{number},A,pair {number // 2},')
            file = f"{last}{first}_{number + 100}_{number + 9000}_bot.py".lower()
            download.writestr(file, bot_source(number))
            if number < size.students // 10 + 4:
                shell.write(f"bots/s{number}.py", bot_source(number))
    shell.write("class.csv", "\n".join(rows))
    shell.write("bot.py", bot_source(-1))
    shell.write("crash.py", "def play(turn):\n    return turn.legal[99]\n")
    for name, more in ("hw", MARKED), ("extra", ""):
        terms = TERMS.format(name=name, deals=size.deals, entrants='"*"')
        shell.write(f"{name}.toml", f"{terms}submissions = true\n{more}")
    shell.write("cup.toml", TERMS.format(name="cup", deals=20, entrants='"bots/*"'))
    shell.write("long.toml", TERMS.format(name="long", deals=10_000, entrants='"heuristic-easy"'))


def write_records(shell, size):
    """`games.jsonl` and `hands.jsonl`, in which a hundred real games recur under new ids."""
    for name, game, option in ("games", "dominoes", "deals=1"), ("hands", "holdem", "hands=1"):
        sample = f"sample-{game}.jsonl"
        shell.run("play", game, "--option", option, "--games", 100, "--seed", 1, "--record", sample)
        records = islice(cycle(read_records(shell.folder / sample)), size.records)
        with (shell.folder / f"{name}.jsonl").open("wb") as file:
            for number, record in enumerate(records):
                file.write(replace(record, id=f"{number:012x}").to_json() + b"\n")


def store_records(hall, logins, size):
    """Write games among the students straight into the database, one every ten seconds."""
    rng, began = Random(1), datetime.now(UTC) - timedelta(seconds=10 * size.records)
    samples = cycle(read_records(hall.shell.folder / "sample-dominoes.jsonl"))

    def row(number):
        started = began + timedelta(seconds=10 * number)
        fields = {"id": f"{number:012x}", "players": rng.sample(logins, 4), "started": started}
        record = replace(next(samples), **fields)
        summary = replace(summarise(record), public=True)
        return GameRow(msgspec.json.encode(summary), zlib.compress(record.to_json(), 1))

    with hall.database as database:
        for start in range(0, size.records, 5000):
            database.add(Batch([*map(row, range(start, min(start + 5000, size.records)))]))
