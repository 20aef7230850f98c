"""Changes to Redis, and the connection that commits them."""

import asyncio
import struct
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, Final, TypeAlias

from redis import RedisError
from redis.asyncio import ConnectionPool

REDIS_SECONDS: Final = 5.0

_BUFFERED_BYTES: Final = 32 << 10
"""A write of this size never has to wait, so it needs no timer."""
_COUNTS: Final = struct.Struct(">II")
_SCRIPT: Final = files("parlour._store").joinpath("commit.lua").read_bytes()
_EVAL: Final = b"*4\r\n$4\r\nEVAL\r\n$%d\r\n%b\r\n$1\r\n0\r\n" % (len(_SCRIPT), _SCRIPT)

Word: TypeAlias = str | bytes | int | float


class Change:
    """Redis commands that all run if every guard holds. Otherwise none of them runs."""

    __slots__ = "_guards", "commands"

    def __init__(self, *guards: bytes) -> None:
        self._guards = list(guards)
        self.commands: list[bytes] = []

    def expect(self, key: str, field: str, value: str | bytes | None) -> None:
        """Require a hash's field to have this value. None requires the field to be absent."""
        self._guards.append(pack_guard(key, field, value))

    def run(self, *command: Word) -> None:
        self.commands.append(_pack(command, len(command)))

    def delete_if_unchanged(self, key: str, field: str, value: bytes | None) -> None:
        self.expect(key, field, value)
        self.run("HDEL", key, field)

    def run_packed(self, start: bytes, last: bytes) -> None:
        """Add a command, given as the result of `pack_start` and the command's last word."""
        self.commands.append(b"".join((start, len(last).to_bytes(4), last)))

    def packed(self) -> bytes:
        """Return the change in the form that commit.lua reads."""
        counts = _COUNTS.pack(len(self._guards), len(self.commands))
        return b"".join([counts, *self._guards, *self.commands])


def pack_guard(key: str, field: str, value: str | bytes | None) -> bytes:
    return _pack((key, field, value or b""), 3)


def pack_start(*words: Word) -> bytes:
    """Pack all of a command but its last word, so that a frequent command is packed only once."""
    return _pack(words, len(words) + 1)


def _pack(words: Sequence[Word], count: int) -> bytes:
    parts = [count.to_bytes(4)]
    for word in words:
        encoded = word if isinstance(word, bytes) else str(word).encode()
        parts += len(encoded).to_bytes(4), encoded
    return b"".join(parts)


class Committer:
    """Sends one commit at a time. The caller can do other work between `submit` and `outcome`.

    It never retries, since a retry after a lost reply would run a commit twice.
    """

    def __init__(self, url: str) -> None:
        pool = ConnectionPool.from_url(
            url, socket_timeout=None, socket_connect_timeout=REDIS_SECONDS
        )
        self._connection: Any = pool.make_connection()  # type: ignore[no-untyped-call]
        self._is_awaited = False

    async def submit(self, changes: Sequence[Change]) -> None:
        if self._is_awaited:  # the last one was abandoned, and its reply may yet come
            await self.close()
        packed = b"".join([change.packed() for change in changes])
        self._is_awaited = True
        command = [_EVAL, b"$%d\r\n" % len(packed), packed, b"\r\n"]
        sending = self._connection.send_packed_command(b"".join(command), False)
        cannot_block = self._connection.is_connected and len(packed) < _BUFFERED_BYTES
        await (sending if cannot_block else self._in_time(sending))

    async def outcome(self) -> list[int]:
        """Return whether each change was applied. After a `RedisError`, that is unknown."""
        applied: list[int] = await self._in_time(self._connection.read_response())
        self._is_awaited = False
        return applied

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)

    @staticmethod
    async def _in_time(step: Any) -> Any:
        try:
            async with asyncio.timeout(REDIS_SECONDS):
                return await step
        except TimeoutError:
            raise RedisError("Redis does not answer") from None
