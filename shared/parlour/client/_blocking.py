"""Sessions and tables for programs without an event loop. A thread runs the connection."""

import asyncio
import socket
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from functools import wraps
from select import select
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from parlour.client._events import TableEvent
from parlour.client._handle import TableHandle
from parlour.client._session import Session
from parlour.client._table_base import TableBase

T = TypeVar("T")
P = ParamSpec("P")


class _Facade:
    _inner: Any
    _loop: asyncio.AbstractEventLoop

    def _wait(self, work: Callable[[], Awaitable[T]]) -> T:
        async def run() -> T:
            return await work()

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()


def _blocking(
    method: Callable[Concatenate[Any, P], Awaitable[T]],
) -> Callable[Concatenate[_Facade, P], T]:
    @wraps(method)
    def call(self: _Facade, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._wait(lambda: method(self._inner, *args, **kwargs))

    return call


def _iterating(
    method: Callable[Concatenate[Any, P], AsyncIterator[T]],
) -> Callable[Concatenate[_Facade, P], Iterator[T]]:
    @wraps(method)
    def call(self: _Facade, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = method(self._inner, *args, **kwargs)
        with suppress(StopAsyncIteration):
            while True:
                yield self._wait(items.__anext__)

    return call


class BlockingTable(_Facade, TableBase):
    """A `TableHandle` whose calls block. Handlers run in `dispatch`, in the caller's thread."""

    def __init__(self, handle: TableHandle, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(handle._state, handle._follower)
        self._inner, self._loop = handle, loop
        self._readable, self._signal = socket.socketpair()
        self._readable.setblocking(False)
        self._signal.setblocking(False)
        handle.on(TableEvent, self._note)

    connect = _blocking(TableHandle.connect)
    disconnect = _blocking(TableHandle.disconnect)
    sit = _blocking(TableHandle.sit)
    watch = _blocking(TableHandle.watch)
    leave = _blocking(TableHandle.leave)
    say = _blocking(TableHandle.say)
    play = _blocking(TableHandle.play)
    add_bot = _blocking(TableHandle.add_bot)
    open_seat = _blocking(TableHandle.open_seat)
    reserve = _blocking(TableHandle.reserve)
    invite = _blocking(TableHandle.invite)
    boot = _blocking(TableHandle.boot)
    start = _blocking(TableHandle.start)
    stop = _blocking(TableHandle.stop)
    close = _blocking(TableHandle.close)

    def fileno(self) -> int:
        """A descriptor that is readable while there are events to dispatch."""
        return self._readable.fileno()

    def dispatch(self) -> list[TableEvent]:
        """Call the handlers of the events that have come, and return those events. Never blocks."""
        return list(self._take())

    def __iter__(self) -> Iterator[TableEvent]:
        """Each event, after its handlers, until the table is done or the handle disconnects."""
        while self._inner.is_connected or self._backlog:
            yield from self._take()
            if self._inner.is_connected:
                select([self], [], [], 0.1)

    def __enter__(self) -> Self:
        self.connect()
        return self

    def __exit__(self, *_: object) -> None:
        self.disconnect()

    def __del__(self) -> None:
        self._readable.close()
        self._signal.close()

    def _take(self) -> Iterator[TableEvent]:
        with suppress(BlockingIOError):
            self._readable.recv(1 << 16)
        while self._backlog:
            event = self._backlog.popleft()
            for handler in self._handlers_of(event):
                handler(event)
            yield event

    def _note(self, event: TableEvent) -> None:
        self._backlog.append(event)
        with suppress(BlockingIOError):  # the descriptor is readable already
            self._signal.send(b"!")


class BlockingSession(_Facade):
    """A `Session` whose calls block. Use it with `with`."""

    def __init__(self, url: str, *, inbox: bool = True) -> None:
        self._inner = Session(url, inbox=inbox)

    @property
    def name(self) -> str:
        return str(self._inner.name)

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._wait(self._inner.__aenter__)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._wait(self._inner.__aexit__)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    tables = _iterating(Session.tables)
    leaderboard = _iterating(Session.leaderboard)
    games = _iterating(Session.games)
    stats = _blocking(Session.stats)
    record = _blocking(Session.record)

    def table(self, table_id: str) -> BlockingTable:
        return BlockingTable(self._inner.table(table_id), self._loop)

    def create_table(self, game: str, **terms: Any) -> BlockingTable:
        handle = self._wait(lambda: self._inner.create_table(game, **terms))
        return BlockingTable(handle, self._loop)

    def find_seat(self, game: str, **terms: Any) -> BlockingTable:
        return BlockingTable(self._wait(lambda: self._inner.find_seat(game, **terms)), self._loop)
