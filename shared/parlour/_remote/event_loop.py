"""Running a client program's event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from parlour._amqp.bus import silence_amqp_logs
from parlour._system.signals import on_termination
from parlour.client import Client

T = TypeVar("T")


def run_client(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C, SIGTERM or a closed terminal cancels `work`, which gets to tidy up."""
    logging.basicConfig(level=logging.INFO, format="parlour: %(message)s")
    silence_amqp_logs()

    async def main() -> T:
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
        with on_termination(lambda: loop.call_soon_threadsafe(task.cancel)):
            return await task

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


async def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """For work whose usual end is to be cancelled."""
    with suppress(asyncio.CancelledError):
        await work


def with_client(url: str, work: Callable[[Client], Awaitable[T]]) -> T:
    async def connected() -> T:
        async with Client(url) as client:
            return await work(client)

    return run_client(connected())
