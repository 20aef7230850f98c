"""The loops that one account runs within every limit, and what another does beside each."""

import asyncio
import json
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import aiohttp
import psutil

from parlour._agent.python import PythonAgent
from parlour._protocol.routes import TABLES
from parlour._remote.bot_client import BotClient
from parlour._remote.executors import InlineExecutor
from parlour.client import Client, Session
from parlour.messages import Done
from parlour.messages.accounts import RemoveAccount
from parlour.messages.games import GameEnded
from parlour.messages.poker import POKER, DescribeHands, HandsDescribed
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    GetTable,
    JoinTable,
    StartTable,
    TableFound,
)
from parlour_ops.stack.local.process_list import read_processes
from parlour_ops.stack.services import service_names
from tests.support.games.long_games import store_long_game

HAND = "As Ks Qs Js Ts 2d 3c"
PATIENCE = 60
LOOPS = {}


def loop(function):
    LOOPS[function.__name__] = function
    return function


class Scene(AsyncExitStack):
    """A looper, and another account with a one-deal game to play."""

    def __init__(self, hall):
        super().__init__()
        self.hall, self.table, self._ended = hall, None, asyncio.Queue()
        self.errands = [self.play]

    async def __aenter__(self):
        (self.name, self.url), (_, self.others_url) = [await self.hall.account() for _ in range(2)]
        bot = BotClient(self.others_url, lambda _: InlineExecutor(default_mover()), self._hear)
        self.other = (await self.enter_async_context(bot)).client
        self.operator = await self.enter_async_context(Session(self.hall.url, inbox=False))
        self.push_async_callback(self._tidy)
        return self

    async def run(self, *messages, **settings):
        """Returns once the hall has answered the looper."""
        words = self.url, json.dumps({"messages": messages, **settings})
        self.looper = await asyncio.create_subprocess_exec(
            *(sys.executable, Path(__file__).with_name("looper.py"), *words),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        self.push_async_callback(_end, self.looper)
        assert await asyncio.wait_for(self.looper.stdout.readline(), PATIENCE)

    async def open_table(self):
        seats = [None, *["parlour.heuristic"] * 3]
        create = CreateTable(game="dominoes", options={"deals": 1}, seats=seats, auto_start=False)
        table = (await self.ask(create)).table.id
        await self.ask(JoinTable(table=table))
        return table

    async def play(self):
        """From opening the table to the counting of its result."""
        self.played, self.table = self.table or await self.open_table(), None
        await self.ask(StartTable(table=self.played))
        await asyncio.wait_for(self._ended.get(), PATIENCE)
        while not (await self.ask(GetTable(table=self.played))).table.played:
            await asyncio.sleep(0.01)

    async def seconds(self):
        start = time.perf_counter()
        for errand in self.errands:
            await errand()
        return time.perf_counter() - start

    async def ask(self, request, reply=TableFound, to=TABLES):
        return await self.other.request(request, reply, to=to, timeout=PATIENCE)

    async def open_tables(self, count, **terms):
        async with Client(self.url) as looper:
            ask = partial(looper.request, CreateTable(**terms), TableFound, timeout=PATIENCE)
            await asyncio.gather(*(ask() for _ in range(count)))

    async def long_game(self, *, is_finished, hands=1000):
        game_id = await store_long_game(self.hall, self.name, hands, is_finished=is_finished)
        self.callback(self.hall.close_game, "holdem", game_id)
        return game_id

    async def browser(self, url=None):
        jar = aiohttp.CookieJar(unsafe=True)
        http = aiohttp.ClientSession(self.hall.home.web_url(), cookie_jar=jar)
        await self.enter_async_context(http)
        if url:
            await http.post("/session", json={"password": url}, raise_for_status=True)
        return http

    def in_background(self, work):
        self.callback(asyncio.create_task(work).cancel)

    def _hear(self, notice):
        if isinstance(notice, GameEnded):
            self._ended.put_nowait(notice)

    async def _tidy(self):
        """The operator must be answered too, whatever the looper has left waiting."""
        ids = [it.id async for it in self.operator.tables(player=self.name)]
        await self.operator.request(RemoveAccount(name=self.name), Done, timeout=PATIENCE)
        close = partial(self.operator.request, reply=TableFound, timeout=PATIENCE)
        await asyncio.gather(*(close(CloseTable(table=it)) for it in ids))


def default_mover():
    return PythonAgent(lambda _: lambda turn: turn.default)


def megabytes(hall):
    members = [it for it in read_processes(hall.home) if it.name in (*service_names(), "redis")]
    return {it.name: psutil.Process(it.pid).memory_info().rss / 1e6 for it in members}


async def _end(process):
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()


@loop
async def asks_for_a_large_record(scene):
    request = {"type": "get_record", "game_id": await scene.long_game(is_finished=True)}
    await scene.run(request, copies=1000, bodies=3)


@loop
async def opens_tables_of_search_bots(scene):
    create = {"type": "create_table", "game": "guillotine", "seats": ["parlour.search"] * 4}
    await scene.run(create, copies=60, bodies=1)


@loop
async def lists_its_many_tables(scene):
    await scene.open_tables(1000, game="tarot")
    await scene.run({"type": "list_tables", "limit": 200}, per_second=200)


@loop
async def lists_many_tables_from_a_visitors_sockets(scene):
    async def keep_listing(socket):
        while True:
            await socket.send_json({"type": "ask", "number": 0, "request": {"type": "list_tables"}})
            await asyncio.gather(socket.receive(), asyncio.sleep(0.1))

    await scene.open_tables(1000, game="tarot")
    http, origin = await scene.browser(), scene.hall.home.web_url()[:-1]
    for _ in range(14):  # as often as one address may
        socket = await scene.enter_async_context(http.ws_connect("/socket", origin=origin))
        scene.in_background(keep_listing(socket))
    scene.errands.append(partial(scene.browser, scene.others_url))


@loop
async def syncs_a_long_game_in_play(scene):
    game_id = await scene.long_game(is_finished=False)
    await scene.run({"type": "sync", "game_id": game_id}, per_second=400)


@loop
async def syncs_a_long_game_that_is_finished(scene):
    game_id = await scene.long_game(is_finished=True)
    await scene.run({"type": "sync", "game_id": game_id}, per_second=400)


@loop
async def orders_ten_million_games(scene):
    seats = ["parlour.random"] * 4
    create = {"type": "create_table", "game": "dominoes", "seats": seats, "games": 10_000}
    await scene.run(create, copies=1000, bodies=1)


@loop
async def plays_at_a_thousand_tables(scene):
    bot = BotClient(scene.url, lambda _: InlineExecutor(default_mover()))
    await scene.enter_async_context(bot)
    seats = [scene.name, *["parlour.random"] * 3]
    await scene.open_tables(1000, game="dominoes", seats=seats, games=100)


@loop
async def describes_hands_one_by_one(scene):
    request = {"type": "describe_hands", "hands": [HAND]}
    await scene.run(request, to=POKER, copies=1000, per_second=40)
    scene.errands.append(partial(scene.ask, DescribeHands(hands=[HAND]), HandsDescribed, POKER))


@loop
async def asks_for_a_long_replay_and_hangs_up(scene):
    async def hang_up():
        with suppress(TimeoutError):
            await asyncio.wait_for(looper.get(f"/games/{game_id}"), 0.5)

    async def replay():
        await other.get(f"/games/{scene.played}-1", raise_for_status=True)

    game_id = await scene.long_game(is_finished=True, hands=300)
    looper, other = await scene.browser(scene.url), await scene.browser(scene.others_url)
    await asyncio.gather(*(hang_up() for _ in range(20)))
    scene.errands.append(replay)


@loop
async def never_acknowledges(scene):
    request = {"type": "get_record", "game_id": await scene.long_game(is_finished=True)}
    await scene.run(request, per_second=20, ack=False)


@loop
async def opens_and_closes_tables(scene):
    await scene.run({"type": "create_table", "game": "tarot"}, per_second=200, closes=True)


@loop
async def comes_to_anothers_table_and_leaves(scene):
    table = scene.table = await scene.open_table()
    visit = {"type": "watch_table", "table": table}, {"type": "leave_table", "table": table}
    await scene.run(*visit, per_second=200)


@asynccontextmanager
async def beside(hall, name):
    async with Scene(hall) as scene:
        await LOOPS[name](scene)
        yield scene
