"""Calls to the database from a service. They run in threads, so they never hold up play."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Final, TypeVar

import structlog

from parlour.errors import ErrorCode, ParlourError

if TYPE_CHECKING:
    from parlour._store.database.database import Database

DATABASE_ID: Final = "database"
"""The key under which Redis has the id of the hall's database."""
QUERY_SECONDS: Final = 3.0
WRITE_SECONDS: Final = 60.0
"""Only background work waits this long."""
OPENING_SECONDS: Final = 20.0
"""The limit for a replica's first call, which loads SQLAlchemy and may migrate the database."""

T = TypeVar("T")

log = structlog.get_logger()


class DatabaseAway(ParlourError):
    """The database cannot be reached just now. The request may be sent again."""


class Archive:
    """Runs calls in threads. After a failure, calls fail at once until the database is back."""

    def __init__(self, url: str, redis: Any, *, is_owner: bool) -> None:
        """Only the database's owner migrates it, and records a new database's id in Redis."""
        self.problem: str | None = None
        self._url, self._redis, self._is_owner = url, redis, is_owner
        self._threads = ThreadPoolExecutor(4)
        self._database: Database | None = None
        self._opening: asyncio.Task[None] | None = None

    async def run(self, call: Callable[["Database"], T], seconds: float = QUERY_SECONDS) -> T:
        if self._database is None:
            if self._opening is None or self._opening.done():
                self._opening = asyncio.create_task(self._open())
            if self.problem is None:
                await asyncio.wait([self._opening])
        if (database := self._database) is None:
            raise DatabaseAway(ErrorCode.NO_STORE, "the hall's database is away")
        try:
            return await self._in_thread(lambda: call(database), seconds)
        except DatabaseAway as error:
            self._database = None
            self._note(error.message)
            self._threads.submit(database.close)
            raise DatabaseAway(ErrorCode.NO_STORE, "the hall's database is away") from None

    async def close(self) -> None:
        if self._database is not None:
            self._threads.submit(self._database.close)
        self._threads.shutdown(wait=False)

    async def _open(self) -> None:
        try:
            database, found, is_empty = await self._in_thread(self._connect, OPENING_SECONDS)
            if self._is_owner and is_empty:
                await self._redis.set(DATABASE_ID, found, nx=True)
            wanted = await self._redis.get(DATABASE_ID)
        except Exception as error:
            self._note(str(error)[:300])
            return
        if wanted == found.encode():
            self._database, self.problem = database, None
        else:
            self._note(other_database(database.name, is_lost=wanted is not None))
            self._threads.submit(database.close)

    def _note(self, problem: str) -> None:
        if problem != self.problem:
            log.warning("the database is away", reason=problem)
        self.problem = problem

    def _connect(self) -> tuple["Database", str, bool]:
        from parlour._store.database.database import Database  # an engine need not load SQLAlchemy

        database = Database(self._url)
        if self._is_owner:
            database.migrate()
        return database, database.identity(), database.is_empty()

    async def _in_thread(self, call: Callable[[], T], seconds: float) -> T:
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.get_running_loop().run_in_executor(self._threads, call)
        except TimeoutError:
            raise DatabaseAway(ErrorCode.NO_STORE, "the database does not answer") from None
        except ParlourError as error:
            if error.code not in (ErrorCode.NO_STORE, ErrorCode.BAD_STORE):
                raise
            raise DatabaseAway(error.code, error.message) from None


def other_database(name: str, *, is_lost: bool = True) -> str:
    if not is_lost:
        return f"{name} holds another hall's games; move it away, or name an empty database"
    return (
        f"{name} is not this hall's database; put that one back, or use `parlour restore FILE "
        "--replace`. With no backup, `parlour backup FILE --redis-only` makes one of what is left"
    )
