"""The one finished game that a command is about: from a file, a hand history or a hall."""

import re
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import click

from parlour import ErrorCode, ParlourError, Record, verify
from parlour.messages.tables import GetRecord, RecordFound
from parlour.record import record_lines
from parlour_ops import arguments, hall
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.output import print_line
from parlour_poker.holdem import phh
from parlour_poker.holdem.phh.as_record import as_record
from parlour_poker.holdem.phh.history import holds_hands

file_argument = click.argument("file", metavar="FILE|ID", type=arguments.FILE)
number_option = click.option(
    "--game",
    "number",
    type=click.IntRange(1, 10**9),
    default=1,
    help="Which game of FILE, or which hand of a .phhs file.",
)
html_option = click.option(
    "--html", type=arguments.FILE, metavar="OUT", help="Write it as one page for a browser instead."
)
url_option = click.option(
    "--url", envvar="PARLOUR_URL", help="For an ID, an account's URL on the hall."
)


def find_record(file: Path, number: int, url: str | None) -> Record:
    if not file.exists() and re.fullmatch(r"[0-9a-fA-F]{8,}(-\d+)*", str(file)):
        asked = GetRecord(game_id=str(file).lower())
        return hall.ask(url or hall.default_url(), asked, RecordFound).record
    return _read_hand(file, number) if holds_hands(file) else _read_game(file, number)


def require_page(html: Path, file: Path) -> None:
    if html.exists() and file.exists() and html.samefile(file):
        raise click.UsageError("--html would overwrite FILE")
    outputs.require_writable({Output.REPLAY: html})


def _read_game(file: Path, number: int) -> Record:
    line = next(islice(record_lines(file), number - 1, None), None)
    if line is None:
        raise ParlourError(ErrorCode.BAD_RECORD, f"{file} has no game {number}")
    verify(record := line.read())
    return record


def _read_hand(file: Path, number: int) -> Record:
    histories = phh.read_histories(file)
    if number > len(histories):
        raise ParlourError(ErrorCode.BAD_HISTORY, f"{file} has no hand {number}")
    history = histories[number - 1]
    outcome = phh.check(history)
    if outcome.chip < 1:
        print_line(f"Amounts are in chips of {outcome.chip:f}.")
    return as_record(history, outcome, file.name, datetime.fromtimestamp(file.stat().st_mtime, UTC))
