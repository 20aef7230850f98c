"""Doing a thing once, however often a double click or a reload asks for it."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Final, Generic, TypeVar

KEPT_SECONDS: Final = 600

T = TypeVar("T")


class Once(Generic[T]):
    """A result is kept for a while. A failure is not, so asking again tries again."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}

    async def run(self, key: Hashable, action: Callable[[], Coroutine[None, None, T]]) -> T:
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(action())
            self._tasks[key].add_done_callback(partial(self._forget, key))
        return await asyncio.shield(self._tasks[key])

    def result(self, key: Hashable) -> T | None:
        task = self._tasks.get(key)
        return task.result() if task and _has_succeeded(task) else None

    def _forget(self, key: Hashable, task: asyncio.Task[T]) -> None:
        if _has_succeeded(task):
            task.get_loop().call_later(KEPT_SECONDS, self._tasks.pop, key)
        else:
            del self._tasks[key]


def _has_succeeded(task: asyncio.Task[T]) -> bool:
    return task.done() and not task.cancelled() and task.exception() is None
