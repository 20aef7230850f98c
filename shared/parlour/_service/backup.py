"""A backup of a hall's Redis: gzipped JSON lines, a header and then the keys' contents.

It holds values rather than Redis's own dump, so that any release of Redis can take it back.
"""

import gzip
import zlib
from collections.abc import Iterator
from secrets import token_hex
from typing import IO, Any, Final, Literal

import msgspec

from parlour._service.store import RESTORED
from parlour._service.stored_games import RECORDS, UNOWNED, owners_key
from parlour._service.stored_submissions import SUBMITTED
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError

FORMAT: Final = 1
MAX_LINE_BYTES: Final = 256 << 20
_CHUNK: Final = 200
_UNCHANGING: Final = (RECORDS, SUBMITTED)
_TRANSIENT_KEYS: Final = (b"replicas", b"vitals", b"probe", RESTORED.encode())

# One script, so that everything is from one instant. Records and hand-ins are written once,
# so only their names are taken here, and Redis is not held up while they are read.
_READ_ALL: Final = """
local reads = {string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'},
               list = {'LRANGE', 0, -1}, zset = {'ZRANGE', 0, -1, 'WITHSCORES'}}
local keys = {}
for _, key in ipairs(redis.call('KEYS', '*')) do
  local kind = redis.call('TYPE', key).ok
  local read = (key == ARGV[1] or key == ARGV[2]) and {'HKEYS'} or reads[kind]
  keys[#keys + 1] = {key, kind, redis.call('PTTL', key), redis.call(read[1], key, unpack(read, 2))}
end
return keys
"""
_WRITES: Final = {"string": "SET", "hash": "HSET", "set": "SADD", "list": "RPUSH", "zset": "ZADD"}


class _Header(msgspec.Struct):
    parlour_backup: int


class _Part(msgspec.Struct):
    """Some of a key's contents, as the arguments of the command that writes them."""

    key: str
    kind: Literal["string", "hash", "set", "list", "zset"]
    words: list[bytes]
    expires_in_ms: int = -1


def write_backup(redis: Any, file: IO[bytes]) -> None:
    with gzip.open(file, "wb", compresslevel=6) as lines:
        lines.write(msgspec.json.encode(_Header(FORMAT)) + b"\n")
        for part in _parts(redis):
            lines.write(msgspec.json.encode(part) + b"\n")


def read_backup(file: IO[bytes], redis: Any) -> None:
    """Replace all that Redis holds: with the whole file, or not at all."""
    writes = redis.pipeline(transaction=True).flushdb()
    for part in _read_parts(file):
        if part.key.startswith(owners_key("")):  # an engine that still runs must load them anew
            part.words[1::2] = [UNOWNED.encode()] * (len(part.words) // 2)
        writes.execute_command(_WRITES[part.kind], part.key, *part.words)
        if part.expires_in_ms >= 0:
            writes.pexpire(part.key, part.expires_in_ms)
    writes.set(RESTORED, token_hex(8)).execute()


def check_backup(file: IO[bytes]) -> None:
    """Raises unless the file is a whole backup."""
    for _ in _read_parts(file):
        pass


def lasting_keys(redis: Any) -> Iterator[str]:
    """The keys that hold a hall's data."""
    for key in redis.scan_iter(count=1000):
        if key not in (b"format", *_TRANSIENT_KEYS) and redis.pttl(key) == -1:
            yield key.decode(errors="replace")


def _read_parts(file: IO[bytes]) -> Iterator[_Part]:
    try:
        with gzip.open(file, "rb") as archive:
            lines = iter(lambda: archive.readline(MAX_LINE_BYTES), b"")
            found = msgspec.json.decode(next(lines, b""), type=_Header).parlour_backup
            if found != FORMAT:
                raise ParlourError(
                    ErrorCode.BAD_BACKUP,
                    f"the backup is in format {found}; this Parlour reads {FORMAT}",
                )
            for line in lines:
                yield msgspec.json.decode(line, type=_Part)
    except (ValueError, EOFError, RecursionError, gzip.BadGzipFile, zlib.error) as error:
        raise ParlourError(
            ErrorCode.BAD_BACKUP, f"not a whole backup: {str(error)[:200]}"
        ) from None


def _parts(redis: Any) -> Iterator[_Part]:
    for key, kind, expires_in_ms, contents in redis.eval(_READ_ALL, 0, *_UNCHANGING):
        if key in _TRANSIENT_KEYS:
            continue
        words = [contents] if kind == b"string" else contents[:: -1 if kind == b"zset" else 1]
        for start in range(0, len(words), _CHUNK):
            some = words[start : start + _CHUNK]
            if key.decode() in _UNCHANGING:
                records = zip(some, redis.hmget(key, some), strict=True)
                some = [word for pair in records if pair[1] is not None for word in pair]
            if some:
                yield _Part(key.decode(), kind.decode(), some, expires_in_ms)
