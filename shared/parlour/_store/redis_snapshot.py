"""One instant of a hall's Redis, taken without holding up play."""

from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple

from parlour._store.archive import DATABASE_ID
from parlour._store.receipts import RECEIPT_PREFIX
from parlour._store.store import BATCHES, FORMAT_KEY, PROBE, REPLICAS, RESTORED, RESTORING, VITALS
from parlour._store.stored_files import FILES
from parlour._store.stored_games import RECORDS
from parlour.errors import ErrorCode, ParlourError

WRITES: Final = {"string": "SET", "hash": "HSET", "set": "SADD", "list": "RPUSH", "zset": "ZADD"}
OUTCOMES_PREFIX: Final = "outcomes:"
"""The arena's lists under this prefix only grow, so a snapshot need only note their lengths."""
_TRANSIENT: Final = (REPLICAS, VITALS, PROBE, RESTORED, RESTORING, DATABASE_ID)
_READ_AT_ONCE: Final = 20

# One script, so that everything is from one instant. It is given only the names of records and
# files, and the lengths of tournaments' outcomes, since those are large and do not change.
_READ_ALL: Final = """
local reads = {string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'},
               list = {'LRANGE', 0, -1}, zset = {'ZRANGE', 0, -1, 'WITHSCORES'}}
local keys = {}
for _, key in ipairs(redis.call('KEYS', '*')) do
  if string.sub(key, 1, #ARGV[3]) ~= ARGV[3] then
    local kind = redis.call('TYPE', key).ok
    local read = (key == ARGV[1] or key == ARGV[2]) and {'HKEYS'} or reads[kind]
    if string.sub(key, 1, #ARGV[4]) == ARGV[4] then read = {'LLEN'} end
    local contents = redis.call(read[1], key, unpack(read, 2))
    keys[#keys + 1] = {key, kind, redis.call('PTTL', key), contents}
  end
end
return keys
"""


class Key(NamedTuple):
    name: str
    kind: Any
    expires_in_ms: int
    items: Iterable[tuple[bytes, ...]]
    """Each item is in the form that the command which writes it takes."""


class RedisSnapshot:
    def __init__(self, redis: Any) -> None:
        self.keys: list[Key] = []
        self.batches = 0
        """How many batches had been read for the database."""
        self.moving: set[str] = set()
        """The records and files that Redis had, which may be in the database by now."""
        self._redis = redis
        found = redis.eval(_READ_ALL, 0, RECORDS, FILES, RECEIPT_PREFIX, OUTCOMES_PREFIX)
        for key, kind, expires_in_ms, contents in found:
            name = key.decode()
            if name == RESTORING:
                raise ParlourError(ErrorCode.BAD_STORE, "a restore of this hall has not finished")
            if name == BATCHES:
                self.batches = int(contents)
            if name in (RECORDS, FILES):
                self.moving.update(map(bytes.decode, contents))
            if name not in _TRANSIENT:
                items = self._items(name, kind.decode(), contents)
                self.keys.append(Key(name, kind.decode(), expires_in_ms, items))

    def _items(self, name: str, kind: str, contents: Any) -> Iterator[tuple[bytes, ...]]:
        if name in (RECORDS, FILES):
            for start in range(0, len(contents), _READ_AT_ONCE):
                fields = contents[start : start + _READ_AT_ONCE]
                pairs = zip(fields, self._redis.hmget(name, fields), strict=True)
                yield from (pair for pair in pairs if pair[1] is not None)
        elif isinstance(contents, int):
            for start in range(0, contents, 1000):
                yield from zip(self._redis.lrange(name, start, min(start + 1000, contents) - 1))
        elif kind == "hash":
            yield from zip(contents[::2], contents[1::2], strict=True)
        elif kind == "zset":
            yield from zip(contents[1::2], contents[::2], strict=True)
        else:
            yield from zip([contents] if kind == "string" else contents)


def lasting_keys(redis: Any) -> Iterator[str]:
    """The keys that hold a hall's data."""
    for key in redis.scan_iter(count=1000):
        name = key.decode(errors="replace")
        if name not in (FORMAT_KEY, BATCHES, *_TRANSIENT) and redis.pttl(key) == -1:
            yield name
