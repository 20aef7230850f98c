"""Playing a number of games between the same bots, in either shell."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Final

import msgspec

from parlour._bots import BotSpec, Sandbox
from parlour._embedded import EmbeddedTable
from parlour._house_bots import find_house_bot
from parlour._protocol import house_player
from parlour._remote import guest_name, start_guest
from parlour.client import Client
from parlour.game import Game, Options
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    GetRecord,
    GetTable,
    RecordFound,
    TableFound,
    TimeControl,
)
from parlour.record import Record

_POLL_SECONDS: Final = 0.1
_POLLS_A_SECOND: Final = 200
"""Of all tables together."""
_REQUEST_SECONDS: Final = 120.0
"""Seconds for which a hall may be away before the games are given up."""


@dataclass(frozen=True)
class Matches:
    game: Game[Any]
    options: Options
    bots: Sequence[BotSpec]
    time: TimeControl
    seeds: Sequence[str | None]
    """One for each game."""
    sandbox: Sandbox | None = None

    def __post_init__(self) -> None:
        self.game.start(len(self.bots), self.options)
        for bot in self.bots:
            if bot.is_house:
                find_house_bot(self.game, bot.label)
            bot.checked()

    def play_embedded(self, report: Callable[[Record], None]) -> None:
        with EmbeddedTable(self.game, self.options, self.bots, self.time, self.sandbox) as table:
            for seed in self.seeds:
                report(table.play(seed))

    async def play_on_hall(
        self, url: str, report: Callable[[Record], None], *, guests: int, parallel: int
    ) -> None:
        """The first `guests` bots each get a process and an account, for as long as it takes."""
        async with Client(url) as client, AsyncExitStack() as cleanup:
            seats: list[str | None] = [house_player(bot.label) for bot in self.bots]
            for seat, bot in enumerate(self.bots[:guests]):
                seats[seat] = name = guest_name(bot.label)
                await start_guest(client, url, name, bot, cleanup)
            room = asyncio.Semaphore(parallel)
            poll = max(_POLL_SECONDS, min(parallel, len(self.seeds)) / _POLLS_A_SECOND)
            games = [
                asyncio.create_task(self._play(client, seats, it, room, poll)) for it in self.seeds
            ]
            try:
                for game in games:
                    report(await game)
            finally:
                for game in games:
                    game.cancel()
                await asyncio.gather(*games, return_exceptions=True)

    async def _play(
        self,
        client: Client,
        seats: list[str | None],
        seed: str | None,
        room: asyncio.Semaphore,
        poll: float,
    ) -> Record:
        create = CreateTable(
            game=self.game.name,
            players=len(seats),
            options=msgspec.to_builtins(self.options),
            seats=seats,
            time=self.time,
            seed=seed,
            rated=False,
        )
        async with room:
            table = (await client.request(create, TableFound, timeout=_REQUEST_SECONDS)).table
            try:
                while not table.played:
                    # All tables ask at the same moments, so that their requests share a body.
                    await asyncio.sleep(poll - time.monotonic() % poll)
                    get = GetTable(table=table.id)
                    table = (await client.request(get, TableFound, timeout=_REQUEST_SECONDS)).table
            except asyncio.CancelledError:
                client.send(CloseTable(table=table.id))
                raise
        get_record = GetRecord(game_id=table.game_id or "")
        return (await client.request(get_record, RecordFound, timeout=_REQUEST_SECONDS)).record
