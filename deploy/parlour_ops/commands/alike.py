"""`parlour submissions alike`, and the same list for `parlour mark`."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
import msgspec

from parlour._bots.files import read_zip
from parlour._bots.reading import read_bot_files
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import Which, download_zip
from parlour.client import Client
from parlour.messages.submissions import MAX_FILES, MAX_UNPACKED_BYTES, HandInsListed, ListHandIns
from parlour_ops import arguments
from parlour_ops.assignments import ask, assignment_options
from parlour_ops.commands.bot import STARTERS
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.progress import ProgressBar

if TYPE_CHECKING:
    from parlour_arena.marking.examiner import Examiner
    from parlour_course.alike import Likeness

starter_option = click.option(
    "--starter",
    "starters",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A bot that you gave the class. What plays like it is not listed as alike.",
)


@click.command()
@assignment_options
@starter_option
@arguments.json_option
@arguments.workers_option
def alike(which: Which, starters: tuple[Path, ...], as_json: bool, workers: int, url: str) -> None:
    """List the hand-ins that play alike, or like a house bot, or have the same files.

    The versions that count are downloaded, and play in this machine's sandbox.
    """
    from parlour_arena.marking.examiner import Examiner  # students' commands do without SciPy

    listed = ask(url, ListHandIns(**which), HandInsListed)
    terms, digests = listed.assignment, dict[str, str]()
    sandbox = Sandbox.require(msgspec.convert(terms.limits, Limits))
    students = (own for own in listed.hand_ins if own.owner in listed.students)
    wanted = {own.team or own.owner: own for own in students if own.active}

    async def download_all(client: Client) -> None:
        for name, own in wanted.items():
            progress.show(f"{terms.title}: downloads", len(digests), len(wanted))
            data = await download_zip(client, which, own.active or 0, own.owner)
            digests[name] = examiner.add(read_zip(data))

    # Nothing is kept, so that erasing a student on the hall leaves no answers of theirs here.
    with (
        TemporaryDirectory() as folder,
        ProgressBar("bots") as progress,
        Examiner(terms, sandbox, Path(folder), workers, progress) as examiner,
    ):
        own_starters = add_starters(examiner, starters)
        with_client(url, download_all)
        found = likenesses(examiner, digests, own_starters)
    print_json(found) if as_json else print_alike(found)


def add_starters(examiner: "Examiner", paths: Sequence[Path]) -> list[str]:
    bots = (read_bot_files(path, MAX_UNPACKED_BYTES, MAX_FILES) for path in paths)
    return [examiner.add(bot.files) for bot in bots]


def likenesses(
    examiner: "Examiner", digests: Mapping[str, str], starters: Sequence[str]
) -> list["Likeness"]:
    """Parlour's own starters are left out too, in the languages that the class has used."""
    languages = {examiner.bot(digest).source().language for digest in set(digests.values())}
    folder = files("parlour_ops").joinpath("starters")
    parlours = [
        examiner.add({name: folder.joinpath(f"{name}.txt").read_bytes()})
        for language, name in STARTERS.items()
        if language in languages
    ]
    found = examiner.alike(digests, [*parlours, *starters])
    for name, digest in digests.items():
        if problem := examiner.problems.get(digest):
            examiner.progress.note(f"{name} is not compared: {problem}")
    return found


def print_alike(found: Sequence["Likeness"]) -> None:
    from parlour_course.alike import alike_cells

    if not found:
        print_line("No hand-in plays like another or like a house bot, starters aside.")
        return
    print_table(*alike_cells(found))
    print_line("Bots that follow one simple idea agree too, so read the code. No mark is changed.")
