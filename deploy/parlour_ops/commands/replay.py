"""`parlour replay`."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import click

from parlour._text import printable
from parlour._view_builder import narrate
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.tables import GetRecord, RecordFound
from parlour.record import Record, read_records
from parlour.registry import find_game
from parlour.verification import verify
from parlour_arena.tally import Tally
from parlour_ops import hall, outputs
from parlour_ops.login import default_url
from parlour_ops.output import print_line
from parlour_ops.results import print_ejections, print_tally, shown_name
from parlour_poker.holdem import phh
from parlour_poker.holdem.phh.as_record import as_record
from parlour_poker.holdem.phh.history import is_phh
from parlour_web.replay import replay_page


@click.command()
@click.argument("file", metavar="FILE|ID", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--game",
    "number",
    type=click.IntRange(1, 10**9),
    default=1,
    help="Which game of FILE, or which hand of a .phhs file.",
)
@click.option("--seat", type=int, help="Show only what this seat saw.")
@click.option("--spectator", is_flag=True, help="Show only what a spectator saw.")
@click.option("--step", is_flag=True, help="Draw the table after every event, and wait for a key.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="Write it as one page for a browser instead.",
)
@click.option("--url", envvar="PARLOUR_URL", help="For an ID, an account's URL on the hall.")
def replay(
    file: Path,
    number: int,
    seat: int | None,
    spectator: bool,
    step: bool,
    html: Path | None,
    url: str | None,
) -> None:
    """Show a game of FILE, which holds records or is a .phh or .phhs file; or a hall's game."""
    if not file.exists() and re.fullmatch(r"[0-9a-fA-F]{8,}(-\d+)*", str(file)):
        record = hall.ask(
            url or default_url(), GetRecord(game_id=str(file).lower()), RecordFound
        ).record
    else:
        record = _read_hand(file, number) if is_phh(file) else _read_game(file, number)
    check_viewer(record, seat, spectator)
    concealed = spectator or seat is not None
    if html:
        if html.exists() and file.exists() and html.samefile(file):
            raise click.UsageError("--html would overwrite FILE")
        outputs.require_writable(html)
        outputs.write(html, replay_page(record, seat, concealed=concealed).html)
        print_line(f"Wrote {html}.")
        return
    seats = (f"seat {each} is {shown_name(name)}" for each, name in enumerate(record.players))
    print_line(f"{record.game}: {', '.join(seats)}")
    for frame in frames(record, seat, concealed=concealed, every_table=step):
        click.echo(frame)
        if step:
            click.pause("")
    print_ejections(record.copy_for(seat) if concealed else record)
    print_tally(Tally(record))


def check_viewer(record: Record, seat: int | None, spectator: bool) -> None:
    if seat is not None and (spectator or not 0 <= seat < len(record.players)):
        raise click.UsageError(f"give --spectator or a --seat from 0 to {len(record.players) - 1}")


def _read_game(file: Path, number: int) -> Record:
    record = next(islice(read_records(file), number - 1, None), None)
    if record is None:
        raise ParlourError(ErrorCode.BAD_RECORD, f"{file} has no game {number}")
    verify(record)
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


def frames(
    record: Record, seat: int | None, *, concealed: bool, every_table: bool
) -> Iterator[str]:
    """The text for each event of a verified record."""
    game = find_game(record.game)
    view = game.observe(len(record.players), game.read_options(record.options), seat)
    for whole in game.read_events(record.events):
        event = game.conceal(whole, seat) if concealed else whole
        view.see(event)
        sentence = narrate(view, event)
        is_drawn = every_table or event.milestone
        yield f"{printable(sentence)}\n\n{view.render()}\n" if is_drawn else printable(sentence)
