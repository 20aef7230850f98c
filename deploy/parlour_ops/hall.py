"""How commands reach a hall: through the broker, as its operator unless given a URL."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import click
import uvloop

from parlour._hall.logs import quieten_amqp
from parlour.client import Client, Session
from parlour.errors import ParlourError
from parlour.messages import Done, Reply, Request
from parlour.messages.accounts import AddAccount
from parlour.messages.tables import ListTables, TablesListed
from parlour_ops.home import Home, account_url, new_password

T = TypeVar("T")
ReplyT = TypeVar("ReplyT", bound=Reply)

url_option = click.option(
    "--url",
    envvar="PARLOUR_URL",
    default=lambda: Home.from_environment().operator_url(),
    help="An account's URL. Default: PARLOUR_URL, or else the local hall's operator.",
)


def run(work: Coroutine[Any, Any, T]) -> T:
    logging.basicConfig(level=logging.INFO, format="parlour: %(message)s")
    quieten_amqp()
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

    return run(connected())


def ask(url: str, request: Request, reply: type[ReplyT]) -> ReplyT:
    return with_client(url, lambda client: client.request(request, reply))


def collect(url: str, listing: Callable[[Session], AsyncIterator[T]]) -> list[T]:
    async def connected() -> list[T]:
        async with Session(url, inbox=False) as session:
            return [item async for item in listing(session)]

    return run(connected())


def is_answering(home: Home) -> bool:
    try:
        with_client(
            home.operator_url(), lambda it: it.request(ListTables(limit=1), TablesListed, timeout=3)
        )
    except ParlourError:
        return False
    return True


async def add_account(client: Client, hall_url: str, name: str) -> str:
    """Make an account, and return the URL to connect with."""
    password = new_password()
    await client.request(AddAccount(name=name, password=password), Done)
    # A URL may hold an apostrophe, but a shell into which it is pasted takes it for a quote.
    return account_url(hall_url, name, password).replace("'", "%27")
