"""The process of guests: plays each argument's bot, as the account at its place in PARLOUR_URL."""

import asyncio
import os
import sys
from contextlib import AsyncExitStack

from parlour._agent import BrokenAgent
from parlour._bots import BotSpec
from parlour._remote.bot_client import BotClient, connect_bot
from parlour._remote.event_loop import run_client, until_stopped
from parlour._remote.executors import InlineExecutor
from parlour._text import printable
from parlour.errors import ParlourError


def _connect(spec: str, url: str) -> BotClient:
    try:
        return connect_bot(url, BotSpec.parse(spec))
    except ParlourError as error:  # it connects all the same, so that nobody waits for it
        print(f"parlour: {printable(error.message)}", file=sys.stderr)
        broken = BrokenAgent(error.message)
        return BotClient(url, lambda _: InlineExecutor(broken))


async def main(specs: list[str], urls: list[str]) -> None:
    async with AsyncExitStack() as bots:
        for spec, url in zip(specs, urls, strict=True):
            await bots.enter_async_context(_connect(spec, url))
        await asyncio.Event().wait()


if __name__ == "__main__":
    try:
        run_client(until_stopped(main(sys.argv[1:], os.environ["PARLOUR_URL"].split())))
    except ParlourError as error:
        sys.exit(f"parlour: {printable(error.message)}")
