"""Listing, a backup and a restore, at a million games, on SQLite and on PostgreSQL."""

import asyncio
import gc
import os
import tempfile
import time
import zlib
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import msgspec
import psutil
import redis
from msgspec.structs import replace

from parlour._store.backup_file import read_backup, write_backup
from parlour._store.database.database import Database
from parlour._store.database.rows import Batch, GameRow
from parlour._store.store import Store
from parlour._store.stored_games import summarise
from parlour.messages.results import ListRecords
from parlour_ops.home import Home
from parlour_ops.stack.local.standalone_redis import standalone_redis
from parlour_tables.results.records import list_records
from tests.support.games.long_games import played
from tests.support.postgres import Postgres

GAMES = int(os.environ.get("PARLOUR_BENCH_GAMES", 10**6))
START = datetime(2026, 1, 1, tzinfo=UTC)
TARGET_MS = 50
MIDDLE = START + timedelta(seconds=5 * GAMES)
LISTINGS = {
    "the latest": {},
    "by player": {"player": "player7"},
    "by a rare game": {"game": "carcassonne"},
    "by player and a rare game": {"player": "player7", "game": "carcassonne"},
    "by tournament": {"tournament": "cup3"},
    "by player and tournament": {"player": "player7", "tournament": "cup3"},
    "by date": {"since": MIDDLE, "until": MIDDLE + timedelta(1)},
}


def fill(database):
    """One game every ten seconds among 60 players, half of them in tournaments of 1,000 games."""
    record, rng = played("dominoes", 4, 1)[1], Random(1)
    model, deflated = replace(summarise(record), public=True), zlib.compress(record.to_json())
    names = [f"player{number}" for number in range(60)]
    for start in range(0, GAMES, 5000):
        summaries = (
            replace(
                model,
                id=f"cup{at // 2000}-{at}-1" if at % 2 else f"{at:012x}",
                game="dominoes" if at % 100 else "carcassonne",
                started=START + timedelta(seconds=10 * at),
                players=rng.sample(names, 4),
            )
            for at in range(start, start + 5000)
        )
        database.add(Batch([GameRow(msgspec.json.encode(it), deflated) for it in summaries]))


@contextmanager
def timed(work):
    start, before = time.perf_counter(), psutil.Process().memory_info().rss
    yield
    growth = (psutil.Process().memory_info().rss - before) / 1e6
    print(f"{work}: {time.perf_counter() - start:.0f} s, {growth:.0f} MB more memory", flush=True)


async def measure(kind, redis_url, url):
    store = Store(redis_url, url, owns_database=True)
    await store.redis.flushdb()
    await store.archive.run(lambda _: None)
    with Database(url) as database, redis.Redis.from_url(redis_url) as client:
        fill(database)
        gc.collect()
        gc.freeze()  # as a service does
        for name, filters in LISTINGS.items():
            times = []
            for _ in range(9):
                start = time.perf_counter()
                page = await list_records(store, "player1", ListRecords(**filters))
                times.append(1000 * (time.perf_counter() - start))
            print(
                f"{kind}, {GAMES:,} games, {name}: {len(page.games)} in {sorted(times)[4]:.1f} ms, "
                f"at worst {max(times):.1f}: {'met' if max(times) < TARGET_MS else 'MISSED'}",
                flush=True,
            )
        with tempfile.TemporaryFile() as file:
            with timed(f"{kind}, a backup"):
                write_backup(file, client, database)
            file.seek(0)
            with timed(f"{kind}, a restore"):
                read_backup(file, client, database)
        assert sum(isinstance(row, GameRow) for row in database.stream()) == GAMES
    await store.close()


def main():
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        home = Home(Path(folder))
        with standalone_redis(home, home.folder("redis")) as redis_url:
            asyncio.run(measure("SQLite", redis_url, home.sqlite_url()))
            asyncio.run(measure("PostgreSQL", redis_url, postgres.new_database()))
