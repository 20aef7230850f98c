"""`parlour poker export`."""

from pathlib import Path

import click

from parlour import ErrorCode, ParlourError
from parlour._text import plural
from parlour.record import record_lines
from parlour_ops import arguments
from parlour_ops.commands.replay import check_viewer
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.output import print_line
from parlour_poker.holdem import phh
from parlour_poker.holdem.phh.exporting import POKER_GAMES
from parlour_poker.holdem.phh.history import holds_hands, is_phh


@click.command()
@click.argument("file", type=arguments.EXISTING_FILE)
@click.option(
    "--output",
    "-o",
    type=arguments.FILE,
    help="A .phhs file, or a .phh file for one hand. Default: print them.",
)
@click.option("--game", type=click.IntRange(1), help="Only this game of FILE.")
@click.option("--hand", type=click.IntRange(1), help="Only this hand of each game.")
@click.option("--seat", type=int, help="Leave out the cards that this seat never saw.")
@click.option("--spectator", is_flag=True, help="Leave out every card that was not shown.")
def export(
    file: Path,
    output: Path | None,
    game: int | None,
    hand: int | None,
    seat: int | None,
    spectator: bool,
) -> None:
    """Write the records of hold'em and Omaha in FILE as PHH hand histories."""
    if output and not is_phh(output):
        raise click.UsageError("the name of --output ends in .phhs, or in .phh for one hand")
    if holds_hands(file):
        phh.read_histories(file)  # which refuses a card room's own format, and says what to do
        raise ParlourError(ErrorCode.BAD_RECORD, f"{file} holds PHH already, and no records")
    histories: list[phh.History] = []
    for number, line in enumerate(record_lines(file), 1):
        if game not in (None, number) or (record := line.read()).game not in POKER_GAMES:
            continue
        check_viewer(record, seat, spectator)
        try:
            hands = phh.export(record)
            if spectator or seat is not None:
                hands = phh.export(record.copy_for(seat))
        except ParlourError as error:
            raise ParlourError(error.code, f"{file}, game {number}: {error}") from None
        histories += [history for history in hands if hand in (None, history.hand)]
    if not histories:
        such = " such" if game or hand else ""
        raise ParlourError(ErrorCode.BAD_RECORD, f"{file} holds no{such} hand of hold'em or Omaha")
    is_single = output.suffix.lower() == ".phh" if output else bool(hand) and len(histories) == 1
    if is_single and len(histories) > 1:
        raise click.UsageError(
            f"a .phh file holds one hand, not {len(histories):,}: "
            "name it .phhs, or choose with --game and --hand"
        )
    text = histories[0].to_toml() if is_single else phh.dumps(histories)
    if output:
        outputs.require_writable({Output.HANDS: output})
        outputs.write(output, Output.HANDS, text)
        print_line(f"Wrote {plural(len(histories), 'hand')} to {output}.")
    else:
        click.echo(text.encode(), nl=False)
