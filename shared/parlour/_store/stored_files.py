"""The zips of hand-ins and the logs of bots. A commit puts one in Redis, until it is moved on.

files   hash  name -> its contents, or nothing if the database is yet to delete it
"""

from typing import Final

from parlour._store.committer import Change
from parlour._store.database.rows import FileRow
from parlour._store.store import Store

FILES: Final = "files"


def put_file(change: Change, name: str, data: bytes) -> None:
    change.run("HSET", FILES, name, data)


def delete_file(change: Change, name: str) -> None:
    change.run("HSET", FILES, name, b"")


def drop_file(row: FileRow) -> Change:
    """Return a change that drops a file from Redis, once the database has it."""
    change = Change()
    change.delete_if_unchanged(FILES, row.name.decode(), row.data)
    return change


async def load_file(store: Store, name: str) -> bytes | None:
    stored: bytes | None = await store.redis.hget(FILES, name)
    if stored is None:
        return await store.archive.run(lambda database: database.file(name))
    return stored or None
