"""The services' resident memory: idle, over a soak, and with 10,000 tables; and a record's size."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import fmean

import psutil
import uvloop

from parlour._service.stored_games import RECORDS
from parlour.client import Client
from parlour.messages.games import Play, YourTurn
from parlour.messages.tables import CreateTable, TableFound, TimeControl
from parlour_ops.stack.process_list import read_processes
from parlour_ops.stack.services import service_names
from tests.benchmarks.hall_load import load, make_accounts
from tests.support.hall import Hall

ROUNDS = 6
TABLES = 10_000
MID_DEAL = 60
"""Events after which a table is left waiting."""


def megabytes(hall):
    members = [it for it in read_processes(hall.home) if it.name in service_names()]
    return {it.name: round(psutil.Process(it.pid).memory_info().rss / 1e6) for it in members}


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
        size = fmean(map(len, hall.redis.hvals(RECORDS)))
        total = hall.redis.info("memory")["used_memory"] / hall.redis.hlen(RECORDS)
        print(f"A finished deal: {size:,.0f} bytes, {total:,.0f} with its table and indexes")
        uvloop.run(fill(hall, accounts))
        print(
            f"With {TABLES:,} tables in mid-deal: tarot {megabytes(hall)['tarot']} MB (at most 400)"
        )
