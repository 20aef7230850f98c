"""`parlour replay`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from parlour._text import printable
from parlour.errors import ParlourError
from parlour.events import Ejected
from parlour.record import Record, read_records
from parlour.registry import find_game
from parlour.verification import verify
from parlour_ops.results import Tally, shown_name


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--game", "number", type=click.IntRange(1, 10**9), default=1, help="Which game of FILE."
)
@click.option("--seat", type=int, help="Show only what this seat saw.")
@click.option("--spectator", is_flag=True, help="Show only what a spectator saw.")
@click.option("--step", is_flag=True, help="Draw the table after every event, and wait for a key.")
def replay(file: Path, number: int, seat: int | None, spectator: bool, step: bool) -> None:
    """Show a game of FILE in the terminal."""
    record = next(islice(read_records(file), number - 1, None), None)
    if record is None:
        raise ParlourError("bad-record", f"{file} has no game {number}")
    verify(record)
    if seat is not None and (spectator or not 0 <= seat < len(record.players)):
        raise click.UsageError(f"give --spectator or a --seat from 0 to {len(record.players) - 1}")
    seats = (f"seat {each} is {shown_name(name)}" for each, name in enumerate(record.players))
    click.echo(printable(f"{record.game}: {', '.join(seats)}"))
    for frame in frames(record, seat, concealed=spectator or seat is not None, every_table=step):
        click.echo(frame)
        if step:
            click.pause("")
    tally = Tally()
    tally.add(record)
    tally.print()


def frames(
    record: Record, seat: int | None, *, concealed: bool, every_table: bool
) -> Iterator[str]:
    """The text for each event of a verified record."""
    game = find_game(record.game)
    view = game.observe(len(record.players), game.read_options(record.options), seat)
    for whole in game.read_events(record.events):
        event = game.conceal(whole, seat) if concealed else whole
        view.see(event)
        if isinstance(event, Ejected):
            sentence = f"Seat {event.seat} is ejected, under the contract {event.contract}."
        else:
            sentence = view.narrate(event)
        is_drawn = every_table or event.milestone
        yield f"{printable(sentence)}\n\n{view.render()}\n" if is_drawn else printable(sentence)
