"""A backup of a hall: gzipped JSON lines. A header, Redis's keys, and the database's rows.

It holds values rather than a server's own dump, so any Redis and either database can take it back.
Format 1 is the same without the rows.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from secrets import token_hex
from typing import IO, Any, Final, Literal

import msgspec

from parlour._store.archive import DATABASE_ID
from parlour._store.database.database import Database
from parlour._store.database.rows import Batch, FileRow, GameRow, TableRow
from parlour._store.redis_snapshot import WRITES, RedisSnapshot
from parlour._store.store import RESTORED, RESTORING
from parlour._store.stored_games import UNOWNED, owners_key
from parlour.errors import ErrorCode, ParlourError

FORMAT: Final = 3
MAX_LINE_BYTES: Final = 256 << 20
_LINE_ITEMS: Final = 200
_LINE_BYTES: Final = 1 << 20
_COMMIT_ROWS: Final = 10_000
_COMMIT_BYTES: Final = 16 << 20
_ROWS: Final = {"games": GameRow, "tables": TableRow, "files": FileRow}
_KINDS: Final[dict[type, Any]] = {row: kind for kind, row in _ROWS.items()}


class _Header(msgspec.Struct):
    parlour_backup: int


class _Part(msgspec.Struct, omit_defaults=True):
    """One line of a backup: some of a Redis key's contents, or some rows of the database."""

    kind: Literal["string", "hash", "set", "list", "zset", "games", "tables", "files"]
    words: list[bytes]
    key: str = ""
    expires_in_ms: int = -1


def write_backup(file: IO[bytes], redis: Any | None, database: Database | None) -> None:
    """Write Redis as it is at one instant, and then the rows that had finished by that instant."""
    with gzip.open(file, "wb", compresslevel=3) as lines:
        lines.write(msgspec.json.encode(_Header(FORMAT)) + b"\n")
        for part in _parts(redis and RedisSnapshot(redis), database):
            lines.write(msgspec.json.encode(part) + b"\n")


def read_backup(file: IO[bytes], redis: Any, database: Database) -> None:
    """Replace everything in Redis and the database. No service uses them until this is done."""
    database.migrate()
    redis.pipeline().flushdb().set(RESTORING, 1).execute()
    identity, writes, size = database.clear(), redis.pipeline(transaction=False), 0
    for part in _with_rows_joined(_read_parts(file)):
        if part.kind in _ROWS:
            rows: Any = list(map(_ROWS[part.kind], part.words[::2], part.words[1::2]))
            database.add(Batch(**{part.kind: rows}))
            continue
        if part.key.startswith(owners_key("")):  # an engine that still runs must load them anew
            part.words[1::2] = [UNOWNED.encode()] * (len(part.words) // 2)
        writes.execute_command(WRITES[part.kind], part.key, *part.words)
        if part.expires_in_ms >= 0:
            writes.pexpire(part.key, part.expires_in_ms)
        if (size := size + 100 + sum(map(len, part.words))) > _LINE_BYTES:
            writes.execute()
            size = 0
    writes.execute()
    ending = redis.pipeline().set(DATABASE_ID, identity).set(RESTORED, token_hex(8))
    ending.delete(RESTORING).execute()


def _with_rows_joined(parts: Iterable[_Part]) -> Iterator[_Part]:
    """A commit rewrites a page of the index for each player in it, so large ones are quicker."""
    for kind, same in groupby(parts, lambda part: part.kind):
        if kind in _ROWS:
            rows = (
                row for part in same for row in zip(part.words[::2], part.words[1::2], strict=False)
            )
            yield from (
                _Part(kind, words) for words in _in_groups(rows, _COMMIT_ROWS, _COMMIT_BYTES)
            )
        else:
            yield from same


def check_backup(file: IO[bytes]) -> None:
    """Raise an error unless the file is a whole backup."""
    for _ in _read_parts(file):
        pass


def _read_parts(file: IO[bytes]) -> Iterator[_Part]:
    try:
        with gzip.open(file, "rb") as archive:
            lines = iter(lambda: archive.readline(MAX_LINE_BYTES), b"")
            found = msgspec.json.decode(next(lines, b""), type=_Header).parlour_backup
            if not 1 <= found <= FORMAT:
                raise ParlourError(
                    ErrorCode.BAD_BACKUP,
                    f"the backup is in format {found}; this Parlour reads formats 1 to {FORMAT}",
                )
            for line in lines:
                yield msgspec.json.decode(line, type=_Part)
    except (ValueError, EOFError, RecursionError, gzip.BadGzipFile, zlib.error) as error:
        message = f"not a whole backup: {str(error)[:200]}"
        raise ParlourError(ErrorCode.BAD_BACKUP, message) from None


def _parts(snapshot: RedisSnapshot | None, database: Database | None) -> Iterator[_Part]:
    for key in snapshot.keys if snapshot else ():
        for words in _in_groups(key.items):
            yield _Part(key.kind, words, key.name, key.expires_in_ms)
    if database is not None:
        stream = (
            database.stream(snapshot.batches, snapshot.moving) if snapshot else database.stream()
        )
        for kind, rows in groupby(stream, type):
            yield from (_Part(_KINDS[kind], words) for words in _in_groups(rows))


def _in_groups(
    items: Iterable[tuple[bytes, ...]], most: int = _LINE_ITEMS, most_bytes: int = _LINE_BYTES
) -> Iterator[list[bytes]]:
    words, size = list[bytes](), 0
    for count, item in enumerate(items, 1):
        words += item
        if (size := size + sum(map(len, item))) > most_bytes or count % most == 0:
            yield words
            words, size = [], 0
    if words:
        yield words
