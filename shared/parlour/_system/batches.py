"""Waiting for several slow calls at once."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Final, TypeVar

AT_ONCE: Final = 16
FINISHING_SECONDS: Final = 3.0

T = TypeVar("T")


async def in_batches(call: Callable[[T], Awaitable[object]], items: Sequence[T]) -> None:
    """Make the call for each item. After a failure or a cancellation, no further batch begins.

    The calls that have begun may finish first, so that what they did is not left unrecorded.
    """
    for start in range(0, len(items), AT_ONCE):
        calls = [asyncio.ensure_future(call(item)) for item in items[start : start + AT_ONCE]]
        try:
            await asyncio.wait(calls)
        except asyncio.CancelledError:
            for unfinished in (await asyncio.wait(calls, timeout=FINISHING_SECONDS))[1]:
                unfinished.cancel()
            raise
        if errors := [error for each in calls if (error := each.exception())]:
            raise errors[0]
