"""A database that somebody else has set up, or uses at the same time."""

import asyncio
import sqlite3
import threading
import zlib
from contextlib import closing, contextmanager

import psycopg
import pytest
from sqlalchemy import make_url, text

from parlour import ParlourError
from parlour._store.archive import DatabaseAway
from parlour._store.database import connecting, upgrading
from parlour._store.database.database import Database
from parlour._store.database.rows import Batch, FileRow
from parlour._store.stored_files import load_file, put_file
from parlour._store.stored_games import load_record
from parlour._store.transaction import Transaction
from parlour.messages.tables import CloseTable, CreateTable
from parlour_ops.stack.probes import require_servers
from parlour_ops.stack.servers import Servers, check_url
from parlour_tables.results import archiving
from parlour_tables.tables.lobby import read_table

on_postgresql = pytest.mark.parametrize("stores", ["postgresql"], indirect=True)


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


@contextmanager
def another_writer(url):
    """It holds the lock that every batch needs."""
    if url.startswith("sqlite"):
        connection = sqlite3.connect(make_url(url).database, check_same_thread=False)
    else:
        connection = psycopg.connect(url)
    with closing(connection):
        connection.execute("UPDATE hall SET batch = batch")
        yield connection


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_new_database_that_is_not_in_utf8_is_refused_with_what_to_do(postgres, encoding):
    url = postgres.new_database(f"ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(ParlourError, match=f"encoding is {encoding}") as refusal:
        require_servers(Servers(database_url=url))
    with Database(url) as database, pytest.raises(ParlourError, match="needs UTF8"):
        database.migrate()
    advised = refusal.value.message.split("`")[1].removeprefix("CREATE DATABASE name")
    require_servers(Servers(database_url=postgres.new_database(advised)))


def test_a_hall_that_already_has_such_a_database_still_opens(postgres):
    url = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    with Database(url) as database:
        with database._engine.begin() as connection:
            upgrading.upgrade(connection)
        require_servers(Servers(database_url=url))
        database.migrate()
        assert "LATIN1" in database.check()
        rows = [FileRow(name.encode(), b"log") for name in ("Zoë", "Łukasz", "Ann")]
        refused = database.add_in_order(Batch(files=rows, number=1), database.identity())
        assert (list(refused), set(database.stream())) == ([rows[1]], {rows[0], rows[2]})


def test_a_user_who_may_not_make_tables_is_told_what_to_ask_for(postgres):
    owners = postgres.new_database()
    execute(owners, 'CREATE ROLE "a guest" LOGIN')
    url = owners.replace("parlour:", "a%20guest:")
    with pytest.raises(ParlourError, match="may not make tables") as refusal:
        require_servers(Servers(database_url=url))
    execute(owners, refusal.value.message.split("`")[1])
    with Database(url) as database:
        database.migrate()
        assert database.identity()


def test_the_url_means_what_it_means_to_libpq(postgres):
    url = postgres.new_database().replace("@", "@127.0.0.1:1,")
    url += "?connect_timeout=30&options=-c%20work_mem%3D5MB"
    check_url("PARLOUR_DATABASE_URL", url)
    with Database(url) as database, database._engine.connect() as connection:
        assert connection.scalar(text("SHOW work_mem")) == "5MB"
        given = connection.connection.driver_connection.info.get_parameters()
    assert given["connect_timeout"] == "30"


@pytest.mark.parametrize("password", ["se%cret", "se/cret", "se@cret"])
def test_a_password_that_is_not_escaped_is_refused_and_not_shown(password):
    with pytest.raises(ParlourError, match="write @ as %40") as refusal:
        Database(f"postgresql://hall:{password}@127.0.0.1:1/hall")
    assert "cret" not in refusal.value.message


async def test_reads_go_on_while_writes_wait_for_a_lock(stores):
    await stores.finish("moved", days=1)
    await stores.move()
    await stores.finish("waiting")
    with another_writer(stores.database_url):
        writes = [asyncio.create_task(stores.move()) for _ in range(5)]
        while not any(write.done() for write in writes):
            assert await load_record(stores.store, "moved")
        assert "lock" in stores.store.archive.problem
        assert await load_record(stores.store, "moved")
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert any(isinstance(outcome, DatabaseAway) for outcome in outcomes)
    await stores.move()
    assert (stores.in_redis(), stores.store.archive.problem) == (set(), None)


@on_postgresql
def test_a_service_that_freezes_or_is_slow_gives_its_locks_up(stores, monkeypatch):
    monkeypatch.setattr(connecting, "READ_STATEMENT_SECONDS", 1)
    monkeypatch.setattr(connecting, "IDLE_SECONDS", 1)
    with Database(stores.database_url, is_service=True) as service:
        with pytest.raises(ParlourError, match="statement timeout"):
            service._rows(text("SELECT pg_sleep(60)"))
        with pytest.raises(ParlourError), service._transaction(writes=True) as frozen:  # noqa: PT012
            frozen.execute(text("UPDATE hall SET batch = batch"))
            identity = stores.database.clear()
    assert stores.database.identity() == identity


@pytest.mark.parametrize("stores", ["sqlite"], indirect=True)
async def test_a_write_that_reads_first_waits_for_another_writer(stores):
    await stores.finish("game")
    await stores.move()
    with another_writer(stores.database_url) as writer:
        threading.Timer(0.3, writer.commit).start()
        assert stores.database.delete_before("9", 10)
    assert await stores.listed() == []


@on_postgresql
async def test_rows_that_cannot_be_stored_stay_in_redis_and_block_no_other(stores, monkeypatch):
    monkeypatch.setattr(archiving, "BATCH", 2)
    tables = [(await stores.command(CreateTable(game="tarot"))).table.id for _ in range(4)]
    for table in tables:
        await stores.command(CloseTable(table=table))
    games = ["bad1", "bad2", "bad3", "good1", "good2"]
    writing = Transaction(stores.store)
    for age, name in enumerate(games):
        await stores.finish(name, days=9 - age)
        put_file(writing, name, zlib.compress(name.encode()))
    await writing.commit()
    rules = {"games": "id NOT LIKE 'bad%'", "files": "id NOT LIKE 'bad%'"}
    rules["tables"] = f"id = '{tables[-1]}'"
    execute(
        stores.database_url,
        *(
            f"ALTER TABLE {name} ADD CONSTRAINT picky CHECK ({rule})"
            for name, rule in rules.items()
        ),
    )

    await stores.move()
    assert stores.in_redis() == {name.decode() for name in stores.redis.hkeys("files")}
    assert stores.in_redis() == {"bad1", "bad2", "bad3"}
    assert [table for table in tables if stores.database.table(table)] == tables[-1:]
    assert await stores.listed() == games[::-1]
    for name in games:
        assert zlib.decompress(await load_file(stores.store, name)) == name.encode()
    assert all([await read_table(stores.store, table) for table in tables])

    execute(stores.database_url, *(f"ALTER TABLE {name} DROP CONSTRAINT picky" for name in rules))
    await stores.move()
    assert (stores.in_redis(), stores.redis.keys("files")) == (set(), [])
    assert all(map(stores.database.table, tables))
