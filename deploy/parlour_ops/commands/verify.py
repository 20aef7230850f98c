"""`parlour verify`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import click

from parlour import ErrorCode, ParlourError, Record, read_records, verification
from parlour._text import plural
from parlour_ops.terminal.output import print_line
from parlour_poker.holdem import phh
from parlour_poker.holdem.phh.history import holds_hands
from parlour_poker.holdem.phh.stakes import variant_of

ItemT = TypeVar("ItemT")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def verify(file: Path) -> None:
    """Check every move and score of the records in FILE, or of a .phh or .phhs file's hands."""
    if holds_hands(file):
        count = _verify_all(phh.read_histories(file), "hand", _verify_history)
    else:
        count = _verify_all(read_records(file), "game", _verify_record)
    if not count:
        wanted = "hand" if holds_hands(file) else "record"
        raise ParlourError(ErrorCode.BAD_RECORD, f"{file} holds no {wanted}")


def _verify_all(items: Iterable[ItemT], noun: str, verdict_on: Callable[[ItemT], str]) -> int:
    number = faults = 0
    for number, item in enumerate(items, 1):
        try:
            print_line(f"{noun} {number}: verified: {verdict_on(item)}")
        except ParlourError as error:
            faults += 1
            print_line(f"{noun} {number}: fault: {error}")
    if faults:
        raise ParlourError(ErrorCode.BAD_RECORD, f"faults in {faults} of {plural(number, noun)}")
    return number


def _verify_record(record: Record) -> str:
    verification.verify(record)
    verdict = f"{record.game}, {plural(record.moves, 'move')}, scores {record.scores}"
    if record.aborted:
        verdict += f"; aborted ({record.aborted})"
    if record.withheld:
        verdict += "; a player's copy, so the cards that stay secret could not be checked"
    return verdict


def _verify_history(history: phh.History) -> str:
    outcome = phh.check(history)
    verdict = f"{variant_of(history).game}, {plural(len(history.actions or []), 'action')}"
    if outcome.stacks is None:
        return f"{verdict}; the history stops before the pot is won, so no stacks were checked"
    verdict += f", stacks [{', '.join(f'{stack:f}' for stack in outcome.stacks)}]"
    return f"{verdict}, before a rake of {outcome.rake:f}" if outcome.rake else verdict
