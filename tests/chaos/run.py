"""Keeps tables of every game in play while faults are inflicted, and then has them checked."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, suppress
from itertools import cycle

import redis
from yarl import URL

from parlour import find_game, game_names
from parlour.client import Session
from parlour.messages.results import GetStats, StatsFound
from parlour.messages.tables import (
    CreateTable,
    GetRecord,
    GetTable,
    RecordFound,
    TableFound,
)
from parlour.testing import cases_of
from parlour_ops.stack.local.plan import redis_url
from tests.chaos.checker import Checker
from tests.chaos.players import forgetful_player, sdk_player
from tests.chaos.wires import Wire
from tests.support.shell import wait_for

ACCOUNTS = 12
PATIENCE = 150


def moving(hall, game_ids):
    """Whether Redis still has any of these records."""
    with redis.Redis.from_url(redis_url(hall.home, hall.ports.redis)) as store:
        return any(store.hmget("records", game_ids))


async def run(hall, tables, rng, inflict_faults, games=None, kinds=(forgetful_player, sdk_player)):
    """`inflict_faults` is given the players' wires, and returns how many faults it inflicted."""
    checker, opened, early, over = Checker(), [], [], asyncio.Event()
    async with AsyncExitStack() as stack:
        operator = await stack.enter_async_context(Session(hall.url, inbox=False))
        names, wires = [], []
        for _, player in zip(range(ACCOUNTS), cycle(kinds), strict=False):
            name, url = await hall.account("chaos")
            wires.append(await stack.enter_async_context(Wire(hall.ports.broker)))
            await stack.enter_async_context(
                player(str(URL(url).with_port(wires[-1].port)), checker.note)
            )
            names.append(name)

        async def ask(request, reply=TableFound):
            return await operator.request(request, reply, timeout=PATIENCE)

        async def keep_table_busy(game):
            players, options = cases_of(game).tables[0]
            while not over.is_set():
                seats = rng.sample([*names, "parlour.random"], players)
                create = CreateTable(game=game.name, players=players, options=options, seats=seats)
                table = (await ask(create)).table
                opened.append(game_id := f"{table.id}-1")
                while not table.played:
                    await asyncio.sleep(1)
                    table = (await ask(GetTable(table=table.id))).table
                early.append((await ask(GetRecord(game_id=game_id), RecordFound)).record)

        games = games or game_names()
        busy = asyncio.gather(
            *(keep_table_busy(find_game(games[n % len(games)])) for n in range(tables))
        )
        await asyncio.sleep(1)
        faults = await inflict_faults(wires)
        over.set()
        with suppress(TimeoutError):  # the checker counts what is unfinished
            await asyncio.wait_for(busy, PATIENCE * 2)
        await asyncio.to_thread(wait_for, lambda: not moving(hall, opened), PATIENCE)
        records = [(await ask(GetRecord(game_id=it.id), RecordFound)).record for it in early]
        listed = [(name, it.id) for name in names async for it in operator.games(player=name)]
        counted = {}
        for game in games:
            for stats in (await ask(GetStats(game=game, players=names), StatsFound)).stats:
                it = stats.results
                counted[stats.player, game] = (
                    it.wins + it.losses + it.ties + it.forfeits if it else 0
                )
    findings = checker.check(opened, records, counted)
    seated = Counter((name, it.id) for it in records for name in set(it.players) & set(names))
    findings.breaches["lost or doubled records"] = sum(
        a != b for a, b in zip(early, records, strict=True)
    ) + len(seated.items() ^ Counter(listed).items())
    findings.faults = faults
    return findings
