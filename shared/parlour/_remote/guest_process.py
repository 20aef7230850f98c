"""The process in which guests play. Each argument is a bot, and PARLOUR_URL lists their URLs.

The command that starts it normally stops it too. If that command is killed, standard input ends.
This process then tidies up in its place, with the operator's URL that the input held.
"""

import asyncio
import os
import sys
import threading
from contextlib import AsyncExitStack, suppress
from typing import Final

from parlour._agent.interface import BrokenAgent
from parlour._bots.spec import BotSpec
from parlour._remote.bot_client import BotClient, connect_bot
from parlour._remote.event_loop import run_client, until_stopped
from parlour._remote.executors import InlineExecutor
from parlour._text import printable
from parlour.client import Client
from parlour.errors import ParlourError
from parlour.messages.accounts import RemoveAccount
from parlour.messages.arena import (
    ARENA,
    GetTournament,
    ListTournaments,
    PauseTournament,
    TournamentFound,
    TournamentsListed,
)

POLL_SECONDS: Final = 0.2


def _connect(spec: str, url: str) -> BotClient:
    try:
        return connect_bot(url, BotSpec.parse(spec))
    except ParlourError as error:  # it connects all the same, so that nobody waits for it
        print(f"parlour: {printable(error.message)}", file=sys.stderr)
        broken = BrokenAgent(error.message)
        return BotClient(url, lambda _: InlineExecutor(broken))


async def main(specs: list[str], urls: list[str]) -> None:
    async with AsyncExitStack() as cleanup:
        bots = [
            await cleanup.enter_async_context(_connect(spec, url))
            for spec, url in zip(specs, urls, strict=True)
        ]
        operator_url = await _read_all_input()
        with suppress(ParlourError):  # the hall, or its arena, may be away
            async with Client(operator_url) as operator:
                await _pause_tournaments(operator, {bot.client.name for bot in bots})
        # Each removes itself, since a later command may have given its name to a new account.
        for bot in bots:
            bot.client.send(RemoveAccount(name=bot.client.name))


async def _read_all_input() -> str:
    """Read in a daemon thread, so that the process need not wait for it when it is stopped."""
    loop = asyncio.get_running_loop()
    result: asyncio.Queue[str] = asyncio.Queue()

    def read() -> None:
        with os.fdopen(os.dup(0), "rb", 0) as standard_input:
            text = standard_input.read().decode()
        with suppress(RuntimeError):  # the loop has been closed
            loop.call_soon_threadsafe(result.put_nowait, text)

    threading.Thread(target=read, daemon=True).start()
    return await result.get()


async def _pause_tournaments(operator: Client, names: set[str]) -> None:
    """Pause these accounts' tournaments and finish the games in play, so that none forfeits."""
    listed = await operator.request(ListTournaments(), TournamentsListed, to=ARENA)
    for tournament in listed.tournaments:
        players = {entrant.player for entrant in tournament.terms.entrants}
        if tournament.has_ended or not players & names:
            continue
        request: PauseTournament | GetTournament = PauseTournament(tournament=tournament.id)
        # If somebody resumes it before it has come to rest, the bots play on.
        while not tournament.has_ended and (tournament.state != "paused" or tournament.in_play):
            found = await operator.request(request, TournamentFound, to=ARENA)
            tournament, request = found.tournament, GetTournament(tournament=tournament.id)
            await asyncio.sleep(POLL_SECONDS)


if __name__ == "__main__":
    try:
        run_client(until_stopped(main(sys.argv[1:], os.environ["PARLOUR_URL"].split())))
    except ParlourError as error:
        sys.exit(f"parlour: {printable(error.message)}")
