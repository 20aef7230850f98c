"""Guests: local bots on a hall, each with a temporary account."""

import asyncio
import os
import re
import sys
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from hashlib import blake2b
from secrets import token_hex
from typing import Final

from parlour._bots.spec import BotSpec
from parlour._remote.accounts import add_account
from parlour._remote.executors import QUICK_BOTS
from parlour.client import Client
from parlour.errors import ErrorCode, ParlourError
from parlour.messages import Done
from parlour.messages.accounts import RemoveAccount

BOT_EXPIRY_SECONDS: Final = 300.0
"""The hall removes a guest's account after this long unused. That leaves time for a build."""


def guest_name(label: str, key: str | None = None) -> str:
    """The same key always gives the same name. Without a key, the name is new."""
    stem, key = re.sub(r"\W", "_", label)[:12], key or token_hex()
    return f"{stem}-{blake2b(key.encode(errors='replace'), digest_size=3).hexdigest()}"


async def add_guest(
    client: Client, url: str, name: str, cleanup: AsyncExitStack, *, expires_after: float
) -> str:
    """Return the URL of an account that lasts until `cleanup` ends, or until it expires."""
    try:
        guest_url = await add_account(
            client, url, name, keeps_history=True, expires_after=expires_after
        )
    except asyncio.CancelledError:  # the request may be on its way
        with suppress(ParlourError):
            await client.request(RemoveAccount(name=name), Done)
        raise
    cleanup.push_async_callback(_remove_guest, client, name)
    return guest_url


async def _remove_guest(client: Client, name: str) -> None:
    try:
        await client.request(RemoveAccount(name=name), Done)
    except ParlourError as error:
        if error.code != ErrorCode.UNKNOWN_ACCOUNT:  # it may have expired
            raise


async def start_guests(
    client: Client, url: str, bots: Mapping[str, BotSpec], cleanup: AsyncExitStack
) -> None:
    """Connect each bot under its name. Each has a process, but the quick house bots share one."""
    quick: dict[str, str] = {}
    for name, bot in bots.items():
        guest_url = await add_guest(client, url, name, cleanup, expires_after=BOT_EXPIRY_SECONDS)
        guest = {guest_url: bot.text}
        if bot.is_house and bot.label in QUICK_BOTS:
            quick |= guest
        else:
            await _start(url, guest, cleanup)
    if quick:
        await _start(url, quick, cleanup)


async def _start(operator_url: str, specs_by_url: dict[str, str], cleanup: AsyncExitStack) -> None:
    """Ctrl-C does not reach the process, so that the command can let it finish its games.

    Its standard input stays open for as long as the command lives.
    """
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-u", "-m", "parlour._remote.guest_process"),
        *specs_by_url.values(),
        env={**os.environ, "PARLOUR_URL": " ".join(specs_by_url)},
        stdin=asyncio.subprocess.PIPE,
        stdout=sys.stderr,
        start_new_session=True,
    )
    cleanup.push_async_callback(_stop, process)
    assert process.stdin is not None
    process.stdin.write(operator_url.encode())  # not in the environment, which its bots inherit


async def _stop(process: asyncio.subprocess.Process) -> None:
    for end in (process.terminate, process.kill):
        with suppress(ProcessLookupError, TimeoutError):
            end()
            await asyncio.wait_for(process.wait(), 5)
