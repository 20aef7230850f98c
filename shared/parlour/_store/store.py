"""The hall's state in Redis. Every write is a compare-and-commit in one round trip."""

import asyncio
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, Final, TypeVar

import msgspec
from redis import RedisError
from redis.asyncio import from_url

from parlour._store.archive import Archive
from parlour._store.committer import REDIS_SECONDS, Change, Committer
from parlour.errors import ErrorCode, ParlourError
from parlour.messages.operations import Vitals

FORMAT: Final = 3
"""The version of Redis's keys, and of the values that carry no version of their own."""
HEARTBEAT_LAPSE_SECONDS: Final = 3.0
"""Seconds without a heartbeat after which a replica counts as dead."""
MIGRATION_POLL_SECONDS: Final = 0.1
RESTORED: Final = "restored"
"""A token that each restore changes."""
RESTORING: Final = "restoring"
"""A key that exists from the start of a restore to its end. Nothing is committed meanwhile."""
BATCHES: Final = "batches"
FORMAT_KEY: Final = "format"
PROBE: Final = "probe"
REPLICAS: Final = "replicas"
VITALS: Final = "vitals"

T = TypeVar("T")


class Store:
    def __init__(self, url: str, database_url: str = "", *, owns_database: bool = False) -> None:
        self.url = url
        self.redis: Any = from_url(
            url, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS
        )
        self.archive = Archive(database_url, self.redis, is_owner=owns_database)
        self._restores: list[bytes | None] = []
        self._committer, self._committing = Committer(url), asyncio.Lock()
        script = files("parlour._store").joinpath("heartbeat.lua").read_text()
        self._heartbeat = self.redis.register_script(script)

    async def close(self) -> None:
        await self.redis.aclose()
        await self._committer.close()
        await self.archive.close()

    async def check_format(self) -> int:
        """Return the format of Redis's data. The table manager migrates an older one later."""
        if await self.redis.exists(RESTORING):
            raise RedisError("a restore has not finished; if it was cut short, run it again")
        await self.redis.set(FORMAT_KEY, FORMAT, nx=True)
        found = int(await self.redis.get(FORMAT_KEY))
        if found > FORMAT:
            message = f"Redis holds format {found}, and this Parlour reads format {FORMAT}"
            raise ParlourError(ErrorCode.BAD_STORE, message)
        return found

    async def wait_until_migrated(self) -> None:
        while await self.check_format() < FORMAT:  # noqa: ASYNC110
            await asyncio.sleep(MIGRATION_POLL_SECONDS)

    async def note_migrated(self, new_format: int) -> None:
        await self.redis.set(FORMAT_KEY, new_format)

    async def check_writable(self) -> None:
        await self.redis.set(PROBE, 1, ex=1)

    async def check_not_restored(self) -> None:
        """Stop this replica after a restore, since its memory may be newer than the backup."""
        self._restores = [*self._restores[:1], await self.redis.get(RESTORED)]
        if len(set(self._restores)) > 1:
            message = "the hall was restored from a backup; start this service again"
            raise ParlourError(ErrorCode.BAD_STORE, message)

    async def commit(self, changes: Sequence[Change]) -> list[bool]:
        """Return whether each change was applied. After a `RedisError`, that is unknown."""
        if not changes:
            return []
        async with self._committing:
            await self._committer.submit(changes)
            return list(map(bool, await self._committer.outcome()))

    async def delete_if_unchanged(self, key: str, field: str, value: bytes) -> None:
        change = Change()
        change.delete_if_unchanged(key, field, value)
        await self.commit([change])

    async def fields(self, key: str) -> dict[str, bytes]:
        return {field.decode(): value for field, value in (await self.redis.hgetall(key)).items()}

    async def decoded(self, key: str, kind: type[T]) -> dict[str, T]:
        """Return a whole hash, with each value decoded from JSON."""
        stored = await self.fields(key)
        return {field: msgspec.json.decode(value, type=kind) for field, value in stored.items()}

    async def beat(self, vitals: Vitals) -> set[str]:
        """Record this replica's heartbeat, and return the running replicas of its service."""
        arguments = vitals.replica, msgspec.json.encode(vitals), HEARTBEAT_LAPSE_SECONDS
        names = (name.decode() for name in await self._heartbeat(args=arguments))
        return {name for name in names if name.rpartition(".")[0] == vitals.service}

    async def retire(self, replica: str) -> None:
        await self.redis.pipeline().zrem(REPLICAS, replica).hdel(VITALS, replica).execute()

    async def vitals(self) -> list[Vitals]:
        stored = await self.decoded(VITALS, Vitals)
        return [stored[replica] for replica in sorted(stored)]
