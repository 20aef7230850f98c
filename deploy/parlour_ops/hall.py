"""How commands reach a hall: through the broker, as its operator unless given a URL."""

from collections.abc import AsyncIterator, Callable
from typing import TypeVar

import click

from parlour._remote import run_client, with_client
from parlour.client import Session
from parlour.errors import ParlourError
from parlour.messages import Reply, Request
from parlour.messages.tables import ListTables, TablesListed
from parlour_ops.home import Home
from parlour_ops.login import default_url

T = TypeVar("T")
ReplyT = TypeVar("ReplyT", bound=Reply)

url_option = click.option(
    "--url",
    envvar="PARLOUR_URL",
    default=default_url,
    help=(
        "An account's URL. Default: PARLOUR_URL, the local hall's operator, or the one from "
        "`parlour login`."
    ),
)


def ask(url: str, request: Request, reply: type[ReplyT]) -> ReplyT:
    return with_client(url, lambda client: client.request(request, reply))


def collect(url: str, listing: Callable[[Session], AsyncIterator[T]]) -> list[T]:
    async def connected() -> list[T]:
        async with Session(url, inbox=False) as session:
            return [item async for item in listing(session)]

    return run_client(connected())


def is_answering(home: Home) -> bool:
    try:
        with_client(
            home.operator_url(), lambda it: it.request(ListTables(limit=1), TablesListed, timeout=3)
        )
    except ParlourError:
        return False
    return True
