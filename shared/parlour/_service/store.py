"""The hall's state in Redis. Every write is a compare-and-commit in one round trip."""

import asyncio
import struct
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, Final, TypeAlias

import msgspec
from redis import RedisError
from redis.asyncio import from_url

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.operations import Vitals

FORMAT: Final = 1
"""Of the keys and of the values that carry no version of their own."""
HEARTBEAT_LAPSE_SECONDS: Final = 3.0
"""Seconds without a heartbeat after which a replica counts as dead."""
REDIS_SECONDS: Final = 5.0
RESTORED: Final = "restored"
"""A token that each restore changes."""

_COUNTS: Final = struct.Struct(">II")

Word: TypeAlias = str | bytes | int | float


class Change:
    """Commands that all run if every guard holds, and otherwise do not."""

    def __init__(self) -> None:
        self._guards: list[bytes] = []
        self.commands: list[bytes] = []

    def expect(self, key: str, field: str, value: str | bytes | None) -> None:
        """Guard on a hash's field. None means that it is absent."""
        self._guards.append(_pack((key, field, value or b"")))

    def run(self, *command: Word) -> None:
        self.commands.append(_pack(command))

    def packed(self) -> bytes:
        """As commit.lua reads it."""
        counts = _COUNTS.pack(len(self._guards), len(self.commands))
        return b"".join([counts, *self._guards, *self.commands])


def _pack(words: Sequence[Word]) -> bytes:
    parts = [len(words).to_bytes(4)]
    for word in words:
        encoded = word if isinstance(word, bytes) else str(word).encode()
        parts += len(encoded).to_bytes(4), encoded
    return b"".join(parts)


class Store:
    def __init__(self, url: str) -> None:
        # `from_url` does not retry; a retry after a lost reply would run a commit twice.
        self.redis: Any = from_url(
            url, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS
        )
        self._restores: list[bytes | None] = []
        # A move waits for its commit, which is spared the pool and a task for each timeout.
        self._writer: Any = from_url(url, single_connection_client=True, socket_timeout=None)
        self._commit = self._writer.register_script(_script("commit.lua"))
        self._heartbeat = self.redis.register_script(_script("heartbeat.lua"))

    async def close(self) -> None:
        await self.redis.aclose()
        await self._writer.aclose()

    async def check_format(self) -> None:
        await self.redis.set("format", FORMAT, nx=True)
        found = int(await self.redis.get("format"))
        if found != FORMAT:
            raise ParlourError(
                ErrorCode.BAD_STORE,
                f"Redis holds format {found}, and this Parlour reads format {FORMAT}",
            )

    async def check_not_restored(self) -> None:
        """What a replica has in memory may be ahead of a backup, so a restore ends it."""
        self._restores = [*self._restores[:1], await self.redis.get(RESTORED)]
        if len(set(self._restores)) > 1:
            raise ParlourError(
                ErrorCode.BAD_STORE, "the hall was restored from a backup; start this service again"
            )

    async def commit(self, changes: Sequence[Change]) -> list[bool]:
        """Whether each change was applied. After a `RedisError`, that is unknown."""
        if not changes:
            return []
        packed = b"".join([change.packed() for change in changes])
        try:
            async with asyncio.timeout(REDIS_SECONDS):
                return [bool(flag) for flag in await self._commit(args=[packed])]
        except TimeoutError:
            raise RedisError("Redis does not answer") from None

    async def fields(self, key: str) -> dict[str, bytes]:
        return {field.decode(): value for field, value in (await self.redis.hgetall(key)).items()}

    async def beat(self, vitals: Vitals) -> set[str]:
        """Record this replica's heartbeat, and return the running replicas of its service."""
        alive = await self._heartbeat(
            args=[vitals.replica, msgspec.json.encode(vitals), HEARTBEAT_LAPSE_SECONDS]
        )
        names = (name.decode() for name in alive)
        return {name for name in names if name.rpartition(".")[0] == vitals.service}

    async def retire(self, replica: str) -> None:
        await self.redis.pipeline().zrem("replicas", replica).hdel("vitals", replica).execute()

    async def vitals(self) -> list[Vitals]:
        stored = await self.fields("vitals")
        return [msgspec.json.decode(stored[replica], type=Vitals) for replica in sorted(stored)]


def _script(name: str) -> str:
    return files("parlour._service").joinpath(name).read_text()
