"""`parlour replay`."""

from collections.abc import Iterator
from pathlib import Path

import click

from parlour import Record, find_game
from parlour._protocol.view_builder import narrate
from parlour._text import printable
from parlour_arena.standings.tally import Tally
from parlour_ops.files import game_source, outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.output import print_line
from parlour_ops.terminal.results import print_ejections, print_tally, shown_name
from parlour_web.pages.replay import replay_page


@click.command()
@game_source.file_argument
@game_source.number_option
@click.option("--seat", type=int, help="Show only what this seat saw.")
@click.option("--spectator", is_flag=True, help="Show only what a spectator saw.")
@click.option("--step", is_flag=True, help="Draw the table after every event, and wait for a key.")
@game_source.html_option
@game_source.url_option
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
    record = game_source.find_record(file, number, url)
    check_viewer(record, seat, spectator)
    concealed = spectator or seat is not None
    if html:
        game_source.require_page(html, file)
        outputs.write(html, Output.REPLAY, replay_page(record, seat, concealed=concealed).html)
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


def frames(
    record: Record, seat: int | None, *, concealed: bool, every_table: bool
) -> Iterator[str]:
    """Yield the text for each event of a verified record."""
    game = find_game(record.game)
    view = game.observe(len(record.players), game.read_options(record.options), seat)
    for whole in game.read_events(record.events):
        event = game.conceal(whole, seat) if concealed else whole
        view.see(event)
        sentence = narrate(view, event)
        is_drawn = every_table or event.milestone
        yield f"{printable(sentence)}\n\n{view.render()}\n" if is_drawn else printable(sentence)
