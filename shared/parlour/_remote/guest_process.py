"""The process of a guest: plays the bot in the first argument, as the account in PARLOUR_URL."""

import asyncio
import os
import sys

from parlour._bots import BotSpec
from parlour._remote.bot_client import connect_bot
from parlour._remote.event_loop import run_client, until_stopped
from parlour._text import printable
from parlour.errors import ParlourError


async def main(spec: str, url: str) -> None:
    async with connect_bot(url, BotSpec.parse(spec)):
        await asyncio.Event().wait()


if __name__ == "__main__":
    try:
        run_client(until_stopped(main(sys.argv[1], os.environ["PARLOUR_URL"])))
    except ParlourError as error:
        sys.exit(f"parlour: {printable(error.message)}")
