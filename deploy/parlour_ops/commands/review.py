"""`parlour review`."""

from collections.abc import Iterator
from pathlib import Path

import click

from parlour import Record
from parlour._house import coach
from parlour._house.bots import MAX_FACTOR
from parlour._text import plural
from parlour_ops import arguments
from parlour_ops.files import game_source, outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.output import print_json, print_line
from parlour_ops.terminal.progress import ProgressBar
from parlour_ops.terminal.results import shown_name
from parlour_web.pages.replay import replay_page


@click.command()
@game_source.file_argument
@click.option("--seat", type=int, help="Whose moves to judge, from 0.  [required]")
@game_source.number_option
@click.option(
    "--top", type=click.IntRange(1, 100), default=coach.TOP, help="How many to list. Default: 5."
)
@click.option("--budget", type=int, help="As for the house bot `search`: more is surer and slower.")
@game_source.html_option
@game_source.url_option
@arguments.json_option
@arguments.workers_option
def review(
    file: Path,
    seat: int | None,
    number: int,
    top: int,
    budget: int | None,
    html: Path | None,
    url: str | None,
    as_json: bool,
    workers: int,
) -> None:
    """List the moves that cost a seat the most, judged from what it could see."""
    record = game_source.find_record(file, number, url)
    most = MAX_FACTOR * coach.coach_of(record.game).budget
    if seat is None or not 0 <= seat < len(record.players):
        seats = (f"{at} is {shown_name(name)}" for at, name in enumerate(record.players))
        raise click.UsageError(f"give a --seat: {', '.join(seats)}")
    if budget is not None and not 1 <= budget <= most:
        raise click.UsageError(f"in {record.game}, --budget is from 1 to {most:,}")
    if html:
        game_source.require_page(html, file)
    with ProgressBar("events") as bar:
        found = coach.review(
            record,
            seat,
            top=top,
            budget=budget,
            progress=lambda done: bar.show("Judging", done, len(record.events)),
            threads=workers,
        )
    if html:
        page = replay_page(record, seat, concealed=True, review=found)
        outputs.write(html, Output.REPLAY, page.html)
    if as_json:
        print_json(found)
    else:
        for line in [f"Wrote {html}."] if html else _lines(record, found):
            print_line(line)


def _lines(record: Record, review: coach.Review) -> Iterator[str]:
    who = f"seat {review.seat} ({shown_name(record.players[review.seat])})"
    choices = plural(review.judged, "choice")
    yield f"{record.game}: judged {choices} of {who} from what it could see."
    if review.unjudged:
        why = ", since this copy lacks its cards" if record.withheld else ""
        yield f"{plural(review.unjudged, 'choice')} could not be judged{why}."
    for place, mistake in enumerate(review.mistakes, 1):
        loss = mistake.loss
        yield ""
        yield (
            f"{place}. At step {mistake.event + 1}, '{mistake.better}' was better than "
            f"'{mistake.move}', by about {loss.points:g} ± {loss.margin:g} ({loss.certainty})."
        )
        yield from (f"   {line}".rstrip() for line in mistake.table.splitlines())
    if review.mistakes:
        yield ""
        yield "Losses are in the game's points, and suppose that all play on as `search` expects."
    elif review.judged:
        yield "The coach found no better move."
