"""The process of a guest: plays the bot in the first argument, as the account in PARLOUR_URL."""

import asyncio
import os
import sys

from parlour._agent import BrokenAgent
from parlour._bots import BotSpec
from parlour._remote.bot_client import BotClient, connect_bot
from parlour._remote.event_loop import run_client, until_stopped
from parlour._remote.executors import InlineExecutor
from parlour._text import printable
from parlour.errors import ParlourError


async def main(spec: str, url: str) -> None:
    try:
        bot = connect_bot(url, BotSpec.parse(spec))
    except ParlourError as error:  # it connects all the same, so that nobody waits for it
        print(f"parlour: {printable(error.message)}", file=sys.stderr)
        broken = BrokenAgent(error.message)
        bot = BotClient(url, lambda _: InlineExecutor(broken))
    async with bot:
        await asyncio.Event().wait()


if __name__ == "__main__":
    try:
        run_client(until_stopped(main(sys.argv[1], os.environ["PARLOUR_URL"])))
    except ParlourError as error:
        sys.exit(f"parlour: {printable(error.message)}")
