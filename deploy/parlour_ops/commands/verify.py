"""`parlour verify`."""

from pathlib import Path

import click

from parlour import verification
from parlour.errors import ParlourError
from parlour.record import read_records
from parlour_ops.output import plural, print_line


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def verify(file: Path) -> None:
    """Check every move and score of the records in FILE."""
    number = faults = 0
    for number, record in enumerate(read_records(file), 1):
        try:
            verification.verify(record)
        except ParlourError as error:
            faults += 1
            print_line(f"game {number}: fault: {error}")
            continue
        verdict = f"{record.game}, {plural(record.moves, 'move')}, scores {record.scores}"
        if record.aborted:
            verdict += f"; aborted ({record.aborted})"
        if record.withheld:
            verdict += "; a player's copy, so the cards that stay secret could not be checked"
        print_line(f"game {number}: verified: {verdict}")
    if not number:
        raise ParlourError("bad-record", f"{file} holds no record")
    if faults:
        raise ParlourError("bad-record", f"faults in {faults} of {plural(number, 'game')}")
