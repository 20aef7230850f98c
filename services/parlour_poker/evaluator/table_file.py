"""The tables as a file that processes map and share. The kernel loads it at its first use.

A header holds a signature, the format's version and a CRC-32 of the rest. Then each table has
its length and its entries. All numbers are in the machine's byte order, so a file from a machine
with the other order has an unknown version.
"""

import mmap
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

import platformdirs

from parlour_poker.evaluator import tables

VERSION: Final = 1
_SIGNATURE: Final = b"PARLOURP"
_HEADER: Final = struct.Struct("=8sII")
_LENGTH: Final = struct.Struct("=I")
_LOCK_SECONDS: Final = 30
"""Seconds to wait for another process that is writing the file."""


def path() -> Path:
    folder = os.environ.get("PARLOUR_CACHE") or platformdirs.user_cache_dir("parlour")
    return Path(folder).expanduser() / f"poker-tables-{VERSION}.bin"


def load() -> tuple[memoryview, ...]:
    """Return the tables. If no file can be written, the process keeps its own in memory."""
    file = path()
    contents = _map(file)
    if contents is None:
        with suppress(OSError):
            contents = _rebuild(file)
    return tuple(_split(contents or memoryview(_encode())))


def _map(file: Path) -> memoryview | None:
    """Map the file into memory, or return None if it is missing or damaged."""
    with suppress(OSError, ValueError, struct.error), file.open("rb") as stream:
        contents = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        body = contents[_HEADER.size :]
        if body and _HEADER.unpack_from(contents) == (_SIGNATURE, VERSION, zlib.crc32(body)):
            return contents
    return None


def _rebuild(file: Path) -> memoryview | None:
    # These are slow to import, and are needed only when the file is written.
    from filelock import FileLock

    from parlour._system.atomic_file import atomic_file

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock"), timeout=_LOCK_SECONDS):
        if _map(file) is None:
            with atomic_file(file) as draft:
                draft.write(_encode())
        return _map(file)


def _encode() -> bytes:
    body = b"".join(_LENGTH.pack(len(table)) + table.tobytes() for table in tables.generate())
    return _HEADER.pack(_SIGNATURE, VERSION, zlib.crc32(body)) + body


def _split(contents: memoryview) -> Iterator[memoryview]:
    rest = contents[_HEADER.size :]
    while rest:
        end = _LENGTH.size + 2 * _LENGTH.unpack_from(rest)[0]
        yield rest[_LENGTH.size : end]
        rest = rest[end:]
