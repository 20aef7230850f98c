"""Running a client program's event loop."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import uvloop

from parlour._amqp import silence_amqp_logs
from parlour.client import Client

T = TypeVar("T")


def run_client(work: Coroutine[Any, Any, T]) -> T:
    logging.basicConfig(level=logging.INFO, format="parlour: %(message)s")
    silence_amqp_logs()
    return uvloop.run(work)


async def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C or SIGTERM is the usual end of `work`, which gets to tidy up."""
    task = asyncio.create_task(work)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    with suppress(asyncio.CancelledError):
        await task


def with_client(url: str, work: Callable[[Client], Awaitable[T]]) -> T:
    async def connected() -> T:
        async with Client(url) as client:
            return await work(client)

    return run_client(connected())
