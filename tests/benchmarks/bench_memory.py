"""The services' resident memory: idle, over a soak, and with 10,000 tables; and Redis's growth."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import psutil
import uvloop

from parlour.client import Client
from parlour.messages.games import Play, YourTurn
from parlour.messages.tables import CreateTable, TableFound, TimeControl
from parlour_ops.stack.local.process_list import read_processes
from parlour_ops.stack.services import service_names
from tests.benchmarks.hall_load import load, make_accounts
from tests.support.hall import Hall
from tests.support.shell import wait_for

ROUNDS = 6
TABLES = GAMES = 10_000
MID_DEAL = 60
"""Events after which a table is left waiting."""


def megabytes(hall):
    members = [it for it in read_processes(hall.home) if it.name in service_names()]
    return {it.name: round(psutil.Process(it.pid).memory_info().rss / 1e6) for it in members}


def settled_redis(hall):
    """Its resident bytes, once all that is finished has moved."""
    wait_for(lambda: not hall.redis.exists("records", "tables:done"))
    time.sleep(1)
    return hall.redis.info("memory")["used_memory_rss"]


async def fill(hall, accounts):
    waiting, clients = set(), {}

    def hear(name, turn):
        if isinstance(turn, YourTurn) and turn.turn >= MID_DEAL:
            waiting.add(turn.game_id)
        elif isinstance(turn, YourTurn):
            move = "prise" if "prise" in turn.legal else turn.default
            clients[name].send(
                Play(game_id=turn.game_id, turn=turn.turn, move=move), turn.answer_to
            )

    async with AsyncExitStack() as stack:
        operator = await stack.enter_async_context(Client(hall.url))
        for name, url in accounts.items():
            clients[name] = await stack.enter_async_context(Client(url, partial(hear, name)))
        create = CreateTable(
            game="tarot", players=4, seats=list(accounts), time=TimeControl(move=3600)
        )
        async with asyncio.timeout(600):
            for opened in range(500, TABLES + 1, 500):
                await asyncio.gather(
                    *(operator.request(create, TableFound, timeout=120) for _ in range(500))
                )
                while len(waiting) < opened:
                    await asyncio.sleep(0.1)


def main():
    with tempfile.TemporaryDirectory() as folder, Hall(Path(folder)) as hall:
        print(f"Idle, MB (at most 80): {megabytes(hall)}", flush=True)
        accounts = uvloop.run(make_accounts(hall, 4))
        for number in range(1, ROUNDS + 1):
            uvloop.run(load(hall, accounts, 1000, deals=1))
            used = megabytes(hall)
            print(
                f"After {number},000 games: tarot {used['tarot']} MB, tables {used['tables']} MB",
                flush=True,
            )
        before, file = settled_redis(hall), hall.home.path / "database/hall.sqlite"
        size = file.stat().st_size
        hall.shell.run(
            "play", "holdem", "--stack", "--option=hands=1", f"--games={GAMES}", "--parallel=100"
        )
        growth = (settled_redis(hall) - before) / 1e6
        print(f"Redis after {GAMES:,} more games: {growth:.1f} MB more resident (less than 3)")
        print(f"A game in SQLite: {(file.stat().st_size - size) / GAMES:,.0f} bytes with its table")
        uvloop.run(fill(hall, accounts))
        print(
            f"With {TABLES:,} tables in mid-deal: tarot {megabytes(hall)['tarot']} MB (at most 400)"
        )
