"""A private hall, started with `parlour up` on ports of its own."""

import asyncio
import itertools
import os
import signal

import msgspec
import redis

from parlour._referee.journal import Attendee, Seating
from parlour._remote.accounts import add_account
from parlour._store.database.database import Database
from parlour._store.database.rows import GameFilter
from parlour.client import Client
from parlour.messages.tables import GetRecord, GetTable, RecordFound, TableFound
from parlour_ops.home import Home
from parlour_ops.stack.local import control
from parlour_ops.stack.local.plan import local_servers
from parlour_ops.stack.local.process_list import read_processes
from parlour_ops.stack.ports import Ports, Reservation, choose_ports, load_ports
from tests.support.shell import Shell, wait_for

# Away from the usual ports, which a developer's own hall keeps, and from the other workers'.
# PARLOUR_TEST_PORTS moves them, for a second checkout that is tested at the same time.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw3").removeprefix("gw"))
_START = int(os.environ.get("PARLOUR_TEST_PORTS", 17_000)) + 1000 * _WORKER
_FIRST_PORTS = itertools.cycle(range(_START, _START + 1000, 40))


def first_port():
    return next(_FIRST_PORTS)


class Hall:
    def __init__(self, folder, program=None, postgres=None):
        self.postgres = postgres
        self.home = Home(folder / "parlour home")
        self.shell = Shell(folder, self.home.path, program)
        if postgres:
            self.shell.environment["PARLOUR_DATABASE_URL"] = postgres.new_database()
        self._numbers = itertools.count(1)
        first = first_port()
        names = "broker", "admin", "distribution", "epmd", "web", "tls", "redis"
        wanted = Ports(**dict(zip(names, itertools.count(first))))
        with Reservation() as reservation:  # free ones, so that the hall is not displaced
            self.home.save("ports.json", choose_ports(wanted, {}, reservation))

    def __enter__(self):
        self.shell.run("up")
        return self

    def __exit__(self, *_):
        self.shell.end_background()
        self.shell.run("down")

    @property
    def url(self):
        """The operator's."""
        return self.home.operator_url()

    @property
    def ports(self):
        return load_ports(self.home)

    @property
    def redis(self):
        return redis.Redis("127.0.0.1", self.ports.redis, password=self.home.secrets().redis)

    @property
    def database(self):
        return Database(local_servers(self.home, self.ports).database_url)

    def has_counted(self, name):
        """Whether a game of an account's has been counted, wherever it is by now."""
        if self.redis.exists(f"finished:{name}"):
            return True
        with self.database as database:
            return bool(database.positions(GameFilter(name), None, 1))

    def close_game(self, engine, game_id):
        """For one that is at no table."""
        closed = Seating([Attendee("absent")] * 2, closed=True)
        self.redis.hset(f"owed:{engine}", game_id, msgspec.json.encode(closed))

    def wait_until_ready(self):
        wait_for(lambda: all(it.state == "ready" for it in control.inspect(self.home)), 120)

    def process_names(self):
        return [member.name for member in read_processes(self.home)]

    def signal(self, name, number=signal.SIGKILL):
        [member] = [member for member in read_processes(self.home) if member.name == name]
        member.signal(number)

    def log(self, name):
        return (self.home.path / f"logs/{name}.log").read_text()

    async def account(self, name="player"):
        """A new account's name and URL."""
        name = f"{name}{next(self._numbers)}"
        async with Client(self.url) as client:
            return name, await add_account(client, self.url, name)

    async def ask(self, request, reply=TableFound):
        async with Client(self.url) as client:
            return await client.request(request, reply, timeout=90)

    async def record(self, table_id):
        """Wait for a table's first game to end."""
        async with Client(self.url) as client, asyncio.timeout(150):
            while True:
                found = await client.request(GetTable(table=table_id), TableFound, timeout=90)
                if found.table.played:
                    request = GetRecord(game_id=f"{table_id}-1")
                    return (await client.request(request, RecordFound, timeout=90)).record
                await asyncio.sleep(0.05)


class Guest:
    """A client whose inbox a test reads."""

    def __init__(self, url):
        self.heard = []
        self._queue = asyncio.Queue()
        self.client = Client(url, self._hear)

    async def __aenter__(self):
        await self.client.__aenter__()
        return self

    async def __aexit__(self, *_):
        await self.client.__aexit__()

    async def next(self, kind):
        """Skips whatever else comes first."""
        async with asyncio.timeout(60):
            while not isinstance(notice := await self._queue.get(), kind):
                pass
        return notice

    def _hear(self, notice):
        self.heard.append(notice)
        self._queue.put_nowait(notice)
