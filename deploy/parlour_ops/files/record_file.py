"""The file to which `--record` adds games."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from parlour import ErrorCode, ParlourError, Record, read_records
from parlour.record import FORMAT, MAX_RECORD_BYTES

_START: Final = b'{"format":%d,"id":' % FORMAT
"""Every record that Parlour writes begins like this."""


@contextmanager
def open_records(path: Path | None) -> Iterator[Callable[[bytes], object] | None]:
    """Give a function that adds a record to the file. A file of anything else is refused."""
    if path is None:
        yield None
        return
    if path.is_file():
        _prepare(path)
    with path.open("ab", buffering=0) as file:
        yield lambda record: file.write(record + b"\n")


def _prepare(path: Path) -> None:
    """A command that was killed may have left half a line at the end, which is dropped."""
    with path.open("r+b") as file:
        file.seek(max(0, path.stat().st_size - MAX_RECORD_BYTES))
        last = file.read().rpartition(b"\n")[2]
        length = file.tell() - len(last)
        is_start = last.startswith(_START) or (length > 0 and _START.startswith(last))
        is_torn = is_start and not _is_record(last)
        try:
            if length or not is_torn:
                next(read_records(path), None)
        except ParlourError:
            raise ParlourError(
                ErrorCode.BAD_FILE,
                f"{path} is not a file of records, and is left as it is; give another name",
            ) from None
        if is_torn:
            file.truncate(length)
        elif last:
            file.write(b"\n")


def _is_record(line: bytes) -> bool:
    with suppress(ParlourError):
        return bool(Record.from_json(line))
    return False
