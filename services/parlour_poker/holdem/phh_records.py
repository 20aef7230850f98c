"""The hands of a PHH file as records, for `parlour.envs.dataset`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from parlour import Event, Moved, ParlourError, Record
from parlour_poker.holdem.phh import check, read_histories
from parlour_poker.holdem.phh.as_record import as_record
from parlour_poker.kernel.encoding import PLAIN_MOVES, amount_of
from parlour_poker.rules.events import BoardDealt, Dealt
from parlour_poker.rules.options import MAX_BIG_BLINDS, MAX_CHIPS


def read_hands(path: Path) -> Iterator[Record]:
    """Yield a record with each hand's cards and moves. Its big blind is the history's least bet."""
    started = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    for number, history in enumerate(read_histories(path), 1):
        name = f"{path}, hand {number}"
        try:
            record = as_record(history, check(history), name, started)
        except ParlourError as error:
            raise ParlourError(error.code, f"{name}: {error}") from None
        # A table's big blind is at least two chips.
        factor = 2 if record.events[0].min_bet == 1 else 1
        kept = (event for event in record.events if isinstance(event, Dealt | BoardDealt | Moved))
        events = [_scaled(event, factor) for event in kept]
        big_blind, stacks = factor * record.events[0].min_bet, record.events[0].stacks
        stack = min(factor * max(stacks), MAX_BIG_BLINDS * big_blind, MAX_CHIPS)
        yield replace(
            record,
            options={"hands": 1, "big_blind": big_blind, "stack": stack},
            scores=[factor * score for score in record.scores],
            events=events,
        )


def _scaled(event: Event, factor: int) -> Event:
    if isinstance(event, Moved) and event.move not in PLAIN_MOVES:
        return replace(event, move=f"raise {factor * amount_of(event.move)}")
    if not isinstance(event, Dealt):
        return event
    stacks, antes, blinds = (
        tuple(factor * chips for chips in amounts)
        for amounts in (event.stacks, event.antes, event.blinds)
    )
    return replace(event, stacks=stacks, antes=antes, blinds=blinds, min_bet=factor * event.min_bet)
