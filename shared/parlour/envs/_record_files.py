"""The records in files and folders. A game's package may register a reader for its own format."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple, TypeAlias

from parlour._text import printable
from parlour.errors import bad_record
from parlour.record import Record, read_records

Source: TypeAlias = Record | str | os.PathLike[str]
Reader: TypeAlias = Callable[[Path], Iterable[Record]]


class Found(NamedTuple):
    record: Record
    is_checked: bool
    """True if it is from another format, whose reader has checked it. `verify` would refuse it."""


def records_in(sources: Source | Iterable[Source]) -> Iterator[Found]:
    is_one = isinstance(sources, str) or not isinstance(sources, Iterable)
    for source in [sources] if is_one else sources:  # type: ignore[union-attr]
        if isinstance(source, Record):
            yield Found(source, False)
        elif isinstance(source, str | os.PathLike):
            for file in _files(Path(source)):
                reader = _readers().get(file.suffix.lower())
                records = reader(file) if reader else read_records(file)
                yield from (Found(record, reader is not None) for record in records)
        else:
            raise bad_record(f"{printable(repr(source), 40)} is neither a record nor a path")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    suffixes = ".jsonl", *_readers()
    return sorted(
        file for file in path.rglob("*") if file.suffix.lower() in suffixes and file.is_file()
    )


@cache
def _readers() -> dict[str, Reader]:
    """Each entry point in this group is named for the suffix of the files that it reads."""
    return {f".{point.name}": point.load() for point in entry_points(group="parlour.readers")}
