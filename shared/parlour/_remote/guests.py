"""Guests: local bots on a hall, each with a temporary account."""

import asyncio
import os
import re
import sys
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from hashlib import blake2b
from secrets import token_hex

from parlour._bots import BotSpec
from parlour._remote.accounts import add_account
from parlour._remote.executors import QUICK_BOTS
from parlour.client import Client
from parlour.errors import ParlourError
from parlour.messages import Done
from parlour.messages.accounts import RemoveAccount


def guest_name(label: str, key: str | None = None) -> str:
    """The same for the same key, and without one a new name."""
    stem, key = re.sub(r"\W", "_", label)[:12], key or token_hex()
    return f"{stem}-{blake2b(key.encode(errors='replace'), digest_size=3).hexdigest()}"


async def add_guest(client: Client, url: str, name: str, cleanup: AsyncExitStack) -> str:
    """The URL of an account that lasts as long as `cleanup` does."""
    try:
        guest_url = await add_account(client, url, name, keeps_history=True)
    except asyncio.CancelledError:  # the request may be on its way
        with suppress(ParlourError):
            await client.request(RemoveAccount(name=name), Done)
        raise
    cleanup.push_async_callback(client.request, RemoveAccount(name=name), Done)
    return guest_url


async def start_guests(
    client: Client, url: str, bots: Mapping[str, BotSpec], cleanup: AsyncExitStack
) -> None:
    """`bots` are by name. Each has a process, but the quick house bots share one."""
    quick: dict[str, str] = {}
    for name, bot in bots.items():
        guest = {await add_guest(client, url, name, cleanup): bot.text}
        if bot.is_house and bot.label in QUICK_BOTS:
            quick |= guest
        else:
            await _start(guest, cleanup)
    if quick:
        await _start(quick, cleanup)


async def _start(specs_by_url: dict[str, str], cleanup: AsyncExitStack) -> None:
    """Ctrl-C does not reach the process, so that the command can let it finish its games."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-u", "-m", "parlour._remote.guest_process"),
        *specs_by_url.values(),
        env={**os.environ, "PARLOUR_URL": " ".join(specs_by_url)},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=sys.stderr,
        start_new_session=True,
    )
    cleanup.push_async_callback(_stop, process)


async def _stop(process: asyncio.subprocess.Process) -> None:
    for end in (process.terminate, process.kill):
        with suppress(ProcessLookupError, TimeoutError):
            end()
            await asyncio.wait_for(process.wait(), 5)
