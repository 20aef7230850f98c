"""Playing a number of games between the same bots, in either shell."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import inf
from typing import Any, Final

import msgspec
from msgspec.structs import replace

from parlour import Game, Options, Record, find_game
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.table import EmbeddedTable, require_playable
from parlour._embedded.workers import Workers
from parlour._protocol.names import house_player
from parlour._remote.guests import guest_name, start_guests
from parlour.client import Client
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    GetRecord,
    GetTable,
    RecordFound,
    TableFound,
    TimeControl,
)

_TASK_SECONDS: Final = 0.1
"""About how much play a worker is given at a time."""
_WORTH_SHARING_SECONDS: Final = 1.0
"""Less play than this is over before workers have started."""
_POLL_SECONDS: Final = 0.1
_POLLS_A_SECOND: Final = 200
"""The most polls that all tables together send in a second."""
_UNPOLLED_SHARE: Final = 0.8
"""A table is not polled until it has played for this share of the shortest game so far."""
_REQUEST_SECONDS: Final = 120.0
"""How long a hall may fail to answer before the games are given up."""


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
        require_playable(self.game, len(self.bots), self.options, self.bots)

    def play_embedded(self, report: Callable[[Record], None], workers: int = 1) -> None:
        """Report the games in order.

        Only house bots share their games among workers, since another bot may learn from each game
        for the next. The first games are played here, to see whether more processes would pay.
        """
        may_share = workers > 1 and all(bot.is_house for bot in self.bots)
        began = time.monotonic()
        with EmbeddedTable(self.game, self.options, self.bots, self.time, self.sandbox) as table:
            for played, seed in enumerate(self.seeds, 1):
                report(table.play(seed))
                spent, left = time.monotonic() - began, len(self.seeds) - played
                is_long = spent * left / played > _WORTH_SHARING_SECONDS and left > 1
                if may_share and spent > _TASK_SECONDS and is_long:
                    self._share(self.seeds[played:], played, workers, report)
                    return

    def _share(
        self, seeds: Sequence[str | None], size: int, workers: int, report: Callable[[Record], None]
    ) -> None:
        table = self.game.name, self.options, self.bots, self.time
        parts = (seeds[start : start + size] for start in range(0, len(seeds), size))
        with Workers() as pool:
            calls = (partial(_play_part, *table, part) for part in parts)
            for record in chain.from_iterable(pool.results_in_order(calls, workers)):
                report(Record.from_json(record))

    async def play_on_hall(
        self, url: str, report: Callable[[Record], None], *, guests: int, parallel: int
    ) -> None:
        """The first `guests` bots each get a temporary account. The house plays the others."""
        async with Client(url) as client, AsyncExitStack() as cleanup:
            named = {guest_name(bot.label): bot for bot in self.bots[:guests]}
            await start_guests(client, url, named, cleanup)
            create = CreateTable(
                game=self.game.name,
                players=len(self.bots),
                options=msgspec.to_builtins(self.options),
                seats=[*named, *(house_player(bot.label) for bot in self.bots[guests:])],
                time=self.time,
                rated=False,
            )
            tables = _Tables(client, min(parallel, len(self.seeds)))
            games = [asyncio.create_task(tables.play(create, seed)) for seed in self.seeds]
            try:
                for game in games:
                    report(await game)
            finally:
                for game in games:
                    game.cancel()
                await asyncio.gather(*games, return_exceptions=True)


def _play_part(
    game: str,
    options: Options,
    bots: Sequence[BotSpec],
    control: TimeControl,
    seeds: Sequence[str | None],
) -> list[bytes]:
    with EmbeddedTable(find_game(game), options, bots, control) as table:
        return [table.play(seed).to_json() for seed in seeds]


class _Tables:
    """Plays each game at a table of its own, with `at_once` tables in play."""

    def __init__(self, client: Client, at_once: int) -> None:
        self._client = client
        self._room = asyncio.Semaphore(at_once)
        self._poll_seconds = max(_POLL_SECONDS, at_once / _POLLS_A_SECOND)
        self._shortest_seconds: float | None = None

    async def play(self, create: CreateTable, seed: str | None) -> Record:
        ask = partial(self._client.request, timeout=_REQUEST_SECONDS)
        async with self._room:
            table = (await ask(replace(create, seed=seed), TableFound)).table
            began = time.monotonic()
            try:
                await asyncio.sleep((self._shortest_seconds or 0) * _UNPOLLED_SHARE)
                while not table.played:
                    # All tables ask at the same moments, so that their requests share a body.
                    await asyncio.sleep(self._poll_seconds - time.monotonic() % self._poll_seconds)
                    table = (await ask(GetTable(table=table.id), TableFound)).table
            except asyncio.CancelledError:
                self._client.send(CloseTable(table=table.id))
                raise
            self._shortest_seconds = min(self._shortest_seconds or inf, time.monotonic() - began)
        return (await ask(GetRecord(game_id=table.game_id or ""), RecordFound)).record
