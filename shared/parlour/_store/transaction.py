"""Optimistic transactions on Redis: read, decide, and write if nothing has changed."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Final, TypeVar

import msgspec

from parlour._amqp.bus import Bus
from parlour._protocol.routes import Route
from parlour._store.committer import Change
from parlour._store.store import Store
from parlour.messages import Message

_READ_FIELDS: Final = """
local values = {}
for at, place in ipairs(cjson.decode(ARGV[1])) do values[at] = redis.call('HGET', unpack(place)) end
return values
"""

T = TypeVar("T")


class Transaction(Change):
    """Commits only if no field that it read has changed since. It reads its own writes."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.posts: list[tuple[Route, Message]] = []
        self._fields: dict[tuple[str, str], bytes | None] = {}

    async def get(self, key: str, field: str, kind: type[T]) -> T | None:
        if (key, field) not in self._fields:
            await self.prefetch([(key, field)])
        value = self._fields[key, field]
        return None if value is None else msgspec.json.decode(value, type=kind)

    async def prefetch(self, places: Iterable[tuple[str, str]]) -> None:
        """Read many keys' fields in one round trip, so that `get` needs none for them."""
        unread = [place for place in dict.fromkeys(places) if place not in self._fields]
        if not unread:
            return
        values = await self.store.redis.eval(_READ_FIELDS, 0, msgspec.json.encode(unread))
        for place, value in zip(unread, values, strict=True):
            self._fields[place] = value
            self.expect(*place, value)

    async def decoded(self, key: str, kind: type[T]) -> dict[str, T]:
        """Return a whole hash, with this transaction's writes. A change to it stops no commit."""
        own = {field: value for (known, field), value in self._fields.items() if known == key}
        stored = await self.store.fields(key) | own
        return {field: msgspec.json.decode(raw, type=kind) for field, raw in stored.items() if raw}

    def put(self, key: str, field: str, value: object) -> None:
        encoded = self._fields[key, field] = msgspec.json.encode(value)
        self.run("HSET", key, field, encoded)

    def delete(self, key: str, field: str) -> None:
        self._fields[key, field] = None
        self.run("HDEL", key, field)

    def post(self, route: Route, message: Message) -> None:
        """Publish a message once the commit has succeeded."""
        self.posts.append((route, message))

    async def commit(self) -> bool:
        return not self.commands or all(await self.store.commit([self]))


async def transact(store: Store, bus: Bus, decide: Callable[[Transaction], Awaitable[T]]) -> T:
    """Run `decide`, commit, and then publish. Start again if another replica wrote first."""
    while True:
        transaction = Transaction(store)
        result = await decide(transaction)
        if await transaction.commit():
            for route, message in transaction.posts:
                bus.post(route, message)
            return result
