"""`parlour verify`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

import click

from parlour import ErrorCode, ParlourError, Record, read_records, verification
from parlour._embedded.workers import Workers
from parlour._text import plural
from parlour.record import RecordLine, record_lines
from parlour_ops import arguments
from parlour_ops.terminal.output import print_line
from parlour_poker.holdem import phh
from parlour_poker.holdem.phh.history import holds_hands
from parlour_poker.holdem.phh.stakes import variant_of

_BATCH_CHARACTERS: Final = 500_000
"""About how much of a file a worker is given at a time."""
_WORTH_SHARING_BYTES: Final = 10 << 20
"""A smaller file has been checked before workers would have paid for their start."""

ItemT = TypeVar("ItemT")


class _Verdict(NamedTuple):
    is_fault: bool
    text: str


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@arguments.workers_option
def verify(file: Path, workers: int) -> None:
    """Check every move and score of the records in FILE, or of a .phh or .phhs file's hands."""
    if holds_hands(file):
        count = _report(
            (_judge(_verify_history, each) for each in phh.read_histories(file)), "hand"
        )
    elif workers > 1 and file.stat().st_size > _WORTH_SHARING_BYTES:
        count = _report(_shared_verdicts(file, workers), "game")
    else:
        count = _report((_judge(_verify_record, each) for each in read_records(file)), "game")
    if not count:
        wanted = "hand" if holds_hands(file) else "record"
        raise ParlourError(ErrorCode.BAD_RECORD, f"{file} holds no {wanted}")


def _report(verdicts: Iterable[_Verdict], noun: str) -> int:
    number = faults = 0
    for number, (is_fault, text) in enumerate(verdicts, 1):
        faults += is_fault
        print_line(f"{noun} {number}: {'fault' if is_fault else 'verified'}: {text}")
    if faults:
        raise ParlourError(ErrorCode.BAD_RECORD, f"faults in {faults} of {plural(number, noun)}")
    return number


def _judge(check: Callable[[ItemT], str], item: ItemT) -> _Verdict:
    try:
        return _Verdict(False, check(item))
    except ParlourError as error:
        return _Verdict(True, str(error))


def _shared_verdicts(file: Path, workers: int) -> Iterator[_Verdict]:
    with Workers() as pool:
        calls = (partial(_judge_lines, lines) for lines in _batches(record_lines(file)))
        for verdicts, unreadable in pool.results_in_order(calls, workers):
            yield from verdicts
            if unreadable:
                raise unreadable


def _batches(lines: Iterable[RecordLine]) -> Iterator[list[RecordLine]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line.text)) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _judge_lines(lines: list[RecordLine]) -> tuple[list[_Verdict], ParlourError | None]:
    """A line that is no record ends the check, after the verdicts on those before it."""
    verdicts = []
    try:
        for line in lines:
            verdicts.append(_judge(_verify_record, line.read()))
    except ParlourError as error:
        return verdicts, error
    return verdicts, None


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
