"""How commands reach a hall: through the broker, as its operator unless given a URL."""

import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import click

from parlour import ErrorCode, ParlourError
from parlour._protocol.routes import TABLES
from parlour._remote.event_loop import run_client, with_client
from parlour.client import Session
from parlour.messages import Reply, Request
from parlour.messages.operations import GetStatus, StatusFound
from parlour.messages.tables import ListTables, TablesListed
from parlour_ops.home import Home

DATABASE_SECONDS: Final = 4

T = TypeVar("T")
ReplyT = TypeVar("ReplyT", bound=Reply)


def login_file() -> Path:
    return Home.from_environment().path / "login.url"


def saved_url() -> str | None:
    """Return the URL that `parlour login` saved, if there is one."""
    return login_file().read_text("utf-8").strip() if login_file().exists() else None


def default_url() -> str:
    """Return the operator's URL if a hall is running here, and otherwise the saved URL."""
    home = Home.from_environment()
    return (None if home.operator_url_file.exists() else saved_url()) or home.operator_url()


url_option = click.option(
    "--url",
    envvar="PARLOUR_URL",
    default=default_url,
    help="An account's URL. Default: PARLOUR_URL, the local hall's operator, or the one from "
    "`parlour login`.",
)


def ask(url: str, request: Request, reply: type[ReplyT], **options: Any) -> ReplyT:
    """Connect, and send one request. The options are those of `Client.request`."""
    return with_client(url, lambda client: client.request(request, reply, **options))


def collect(url: str, listing: Callable[[Session], AsyncIterator[T]]) -> list[T]:
    async def connected() -> list[T]:
        async with Session(url, inbox=False) as session:
            return [item async for item in listing(session)]

    return run_client(connected())


def require_database(home: Home) -> None:
    """Raise an error if the table manager keeps saying that it cannot use the database."""
    for _ in range(DATABASE_SECONDS):
        replicas = ask(home.operator_url(), GetStatus(), StatusFound).replicas
        managers = (replica for replica in replicas if replica.service == TABLES)
        problems = [manager.problem for manager in managers if manager.problem]
        if not problems:
            return
        time.sleep(1)
    raise ParlourError(ErrorCode.BAD_STORE, problems[0])


def is_answering(home: Home) -> bool:
    try:
        ask(home.operator_url(), ListTables(limit=1), TablesListed, timeout=3)
    except ParlourError:
        return False
    return True
