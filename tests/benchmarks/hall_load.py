"""Bots that keep a hall busy with four-seat Tarot, all from one process as the peer's do."""

import asyncio
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from statistics import median

import psutil

from parlour._agent.python import PythonAgent
from parlour._remote.accounts import add_account
from parlour._remote.bot_client import BotClient
from parlour._remote.executors import InlineExecutor
from parlour.client import Client
from parlour.messages.games import GameEnded, YourTurn
from parlour.messages.tables import CreateTable, JoinTable, TableFound, TimeControl
from parlour_ops.stack.local.process_list import read_processes

UNHURRIED = TimeControl(move=60)


@dataclass
class Figures:
    rate: float
    median: float
    """Seconds for a move; it means something at one table only."""
    cpu_per_move: float
    """Seconds, of every process of the hall."""


def play(turn):
    """Take at the lowest bid, so that every deal is played out; otherwise the default."""
    return "prise" if "prise" in turn.legal else turn.default


def cpu_seconds(hall):
    return sum(sum(psutil.Process(it.pid).cpu_times()[:2]) for it in read_processes(hall.home))


async def make_accounts(hall, count):
    async with Client(hall.url) as client:
        names = [f"load{number}" for number in range(count)]
        return {name: await add_account(client, hall.url, name) for name in names}


async def load(hall, accounts, tables, deals, live=False):
    """Each table seats the next four of `accounts`.

    As with the peer, play is timed from the moment when everybody is seated to the last end.
    """
    asked, begun, ended, done = [], set(), set(), asyncio.Event()
    held, all_seated = [], asyncio.Event()

    class Executor(InlineExecutor):
        def answer(self, turn, then):
            if all_seated.is_set():
                then(self.agent.answer(turn))
            else:
                held.append(partial(self.answer, turn, then))
                if len(held) == tables:
                    all_seated.set()

    def watch(notice):
        if isinstance(notice, YourTurn):
            asked.append(time.perf_counter())
            turns.add((notice.game_id, notice.turn))
            begun.add(notice.game_id)
        elif isinstance(notice, GameEnded) and notice.game_id in begun:  # not an earlier load's
            ended.add(notice.game_id)
            if len(ended) == tables:
                done.set()

    async def open_table(number):
        seats = [names[(4 * number + seat) % len(names)] for seat in range(4)]
        create = CreateTable(game="tarot", players=4, options={"deals": deals}, time=UNHURRIED)
        create.seats = [] if live else seats
        table = (await operator.request(create, TableFound, timeout=120)).table
        if live:
            join = JoinTable(table=table.id, live=True)
            await asyncio.gather(
                *(runners[it].client.request(join, TableFound, timeout=120) for it in seats)
            )

    turns, names = set(), list(accounts)
    async with AsyncExitStack() as stack:
        operator, runners = await stack.enter_async_context(Client(hall.url)), {}
        for name, url in accounts.items():
            runner = BotClient(url, lambda _: Executor(PythonAgent(lambda _: play)), watch)
            runners[name] = await stack.enter_async_context(runner)
        await asyncio.gather(*map(open_table, range(tables)))
        await asyncio.wait_for(all_seated.wait(), 120)
        cpu, asked[:] = cpu_seconds(hall), [time.perf_counter()]
        for answer in held:
            answer()
        await asyncio.wait_for(done.wait(), 600)
        seconds, cpu = time.perf_counter() - asked[0], cpu_seconds(hall) - cpu
    return Figures(
        len(turns) / seconds, median(b - a for a, b in pairwise(asked)), cpu / len(turns)
    )
