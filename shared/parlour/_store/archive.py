"""Calls to the database from a service. They run in threads, so they never hold up play."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Final, TypeVar

import structlog

from parlour._store.database.failures import CallRefused
from parlour.errors import ErrorCode, ParlourError

if TYPE_CHECKING:
    from parlour._store.database.database import Database

DATABASE_ID: Final = "database"
"""The key under which Redis has the id of the hall's database."""
QUERY_SECONDS: Final = 3.0
WRITE_SECONDS: Final = 120.0
"""An erasure may have to read every table that the hall has ever had."""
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
        self._writing_thread = ThreadPoolExecutor(1)  # so that writes which wait hold up no read
        self._database: Database | None = None
        self._opening: asyncio.Task[None] | None = None

    async def run(self, call: Callable[["Database"], T]) -> T:
        """Run a call that only reads."""
        try:
            return await self._call(call, self._threads, QUERY_SECONDS)
        except CallRefused as error:
            log.warning("the database refused to read", reason=error.message)
            raise DatabaseAway(ErrorCode.NO_STORE, "the hall's database is busy") from None

    async def write(self, call: Callable[["Database"], T]) -> T:
        """Run a call that writes. If it is refused, that is the `problem` until a write works."""
        try:
            result = await self._call(call, self._writing_thread, WRITE_SECONDS)
        except CallRefused as error:
            self._note(error.message)
            raise DatabaseAway(ErrorCode.NO_STORE, "the hall's database is busy") from None
        if self._database is not None:
            self.problem = None
        return result

    async def close(self) -> None:
        if self._database is not None:
            self._threads.submit(self._database.close)
        self._threads.shutdown(wait=False)
        self._writing_thread.shutdown(wait=False)

    async def _call(self, call: Callable[["Database"], T], threads: Executor, seconds: float) -> T:
        if self._database is None:
            if self._opening is None or self._opening.done():
                self._opening = asyncio.create_task(self._open())
            if self.problem is None:
                await asyncio.wait([self._opening])
        if (database := self._database) is None:
            raise DatabaseAway(ErrorCode.NO_STORE, "the hall's database is away")
        try:
            return await _in_thread(lambda: call(database), threads, seconds)
        except DatabaseAway as error:
            self._database = None
            self._note(error.message)
            self._threads.submit(database.close)
            raise DatabaseAway(ErrorCode.NO_STORE, "the hall's database is away") from None

    async def _open(self) -> None:
        try:
            database, found, is_empty = await _in_thread(
                self._connect, self._threads, OPENING_SECONDS
            )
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
            log.warning("the database cannot be used", reason=problem)
        self.problem = problem

    def _connect(self) -> tuple["Database", str, bool]:
        from parlour._store.database.database import Database  # an engine need not load SQLAlchemy

        database = Database(self._url, is_service=True)
        if self._is_owner:
            database.migrate()
        return database, database.identity(), database.is_empty()


async def _in_thread(call: Callable[[], T], threads: Executor, seconds: float) -> T:
    try:
        async with asyncio.timeout(seconds):
            return await asyncio.get_running_loop().run_in_executor(threads, call)
    except TimeoutError:
        raise DatabaseAway(ErrorCode.NO_STORE, "the database does not answer") from None
    except CallRefused:
        raise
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
