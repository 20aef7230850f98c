import asyncio
import io
from contextlib import suppress
from itertools import count

import pytest
from redis import RedisError

from parlour import read_records
from parlour._store import backup_file
from parlour._store.backup_file import read_backup, write_backup
from parlour._store.database.database import Database
from parlour._store.store import Store
from parlour._store.stored_files import load_file, put_file
from parlour._store.stored_games import load_record
from parlour._store.transaction import Transaction
from parlour_tables.migration import migrate
from parlour_tables.tables.lobby import open_tables, read_table
from tests.support.shell import ROOT

FORMAT_1 = ROOT / "tests/samples/format-1"


async def restore(stores, file, url=None):
    """Into the same Redis, and perhaps another database."""
    url = url or stores.database_url
    with Database(url) as database:
        read_backup(io.BytesIO(file), stores.redis, database)
    await stores.store.close()
    stores.store = Store(stores.redis_url, url, owns_database=True)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
async def test_a_backup_is_one_instant_of_both_stores_and_opens_in_either_database(
    stores, new_database, kind, monkeypatch
):
    async def play_on():
        await stores.finish("later")
        await stores.move()

    def snapshot(redis):
        taken = take(redis)
        asyncio.run_coroutine_threadsafe(play_on(), loop).result()
        return taken

    moved = await stores.finish("moved", days=2)
    await stores.move()
    moving = await stores.finish("moving", days=1)
    put_file(writing := Transaction(stores.store), "zip", b"PK")
    await writing.commit()
    take, loop, file = backup_file.RedisSnapshot, asyncio.get_running_loop(), io.BytesIO()
    monkeypatch.setattr(backup_file, "RedisSnapshot", snapshot)
    await asyncio.to_thread(write_backup, file, stores.redis, stores.database)
    await restore(stores, file.getvalue(), new_database(kind))
    for _ in range(2):
        assert await stores.listed() == await stores.listed(player="ann") == ["moving", "moved"]
        for record in (moved, moving):
            assert (await load_record(stores.store, record.id)).to_json() == record.to_json()
        assert await load_file(stores.store, "zip") == b"PK"
        await stores.move()
    assert not stores.redis.exists("summaries", "finished")


async def test_a_restore_that_is_cut_short_stops_play_until_it_is_run_again(stores):
    whole = (FORMAT_1 / "hall.backup").read_bytes()
    with pytest.raises(Exception, match="not a whole backup"):
        await restore(stores, whole[:-100])
    with pytest.raises(RedisError, match="restore"):
        await stores.store.check_format()
    with pytest.raises(RedisError, match="restore"):
        await stores.finish("game")
    await restore(stores, whole)
    assert await stores.store.check_format() == 1


async def test_format_1_is_migrated_whole_however_often_that_is_killed(stores, monkeypatch):
    await restore(stores, (FORMAT_1 / "hall.backup").read_bytes())
    journals = {key: stores.redis.lrange(key, 0, -1) for key in stores.redis.keys("journal:*")}
    before, commit, calls = await stores.listed(), stores.store.commit, count()

    async def dying_commit(changes):
        """In turn it dies before Redis has a commit, dies after, and lives."""
        fate = next(calls) % 3
        applied = fate and await commit(changes)
        if fate < 2:
            raise InterruptedError
        return applied

    monkeypatch.setattr(stores.store, "commit", dying_commit)
    while stores.in_redis():
        with suppress(InterruptedError):
            await migrate(stores.store, None, await stores.store.check_format())
            await stores.move()
        assert await stores.listed() == before
    assert await stores.store.check_format() == 3
    for record in read_records(FORMAT_1 / "records.jsonl"):
        assert await load_record(stores.store, record.id) == record
    assert {key: stores.redis.lrange(key, 0, -1) for key in journals} == journals
    assert stores.redis.zcard(open_tables(None, "playing")) == len(journals) == 5
    assert stores.redis.zcard(open_tables("tarot", None)) == 1


async def test_the_sample_of_format_2_opens_whole(stores):
    folder = FORMAT_1.with_name("format-2")
    await restore(stores, (folder / "hall.backup").read_bytes())
    for record in read_records(folder / "records.jsonl"):
        assert await load_record(stores.store, record.id) == record
        assert (await read_table(stores.store, record.table)).chat[0].text == "Bonne chance !"
    assert (await load_file(stores.store, "zips/Zoë/dominoes/1/0")).startswith(b"PK")
    assert len(stores.redis.keys("journal:*")) == 6
