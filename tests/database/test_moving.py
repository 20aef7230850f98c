import signal
import zlib
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from parlour import ParlourError
from parlour._store.archive import DatabaseAway
from parlour._store.database.database import Database
from parlour._store.database.rows import Batch, GameFilter
from parlour._store.database.schema import metadata
from parlour._store.privacy import save_privacy
from parlour._store.store import Store
from parlour._store.stored_files import delete_file, load_file, put_file
from parlour._store.stored_games import load_record
from parlour._store.transaction import Transaction
from parlour.messages import Done
from parlour.messages.accounts import AddAccount, EraseAccount, Privacy
from parlour.messages.tables import CloseTable, CreateTable, Say
from parlour_tables.accounts.erasure import continue_erasure
from parlour_tables.results.retention import forget_before
from parlour_tables.tables.lobby import read_table
from tests.database.stores import NOW
from tests.support.sessions import until

ANN = AddAccount(name="ann", password="x" * 20)


def test_the_migrations_make_the_tables_that_the_code_expects(stores):
    stores.database.migrate()
    with stores.database._engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": False})
        assert compare_metadata(context, metadata) == []


def test_a_database_of_a_later_release_is_refused(stores):
    with stores.database._engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '10'"))
    with pytest.raises(ParlourError, match="holds format 10"):
        stores.database.migrate()


async def test_a_game_leaves_redis_once_it_is_counted_and_not_sealed(stores):
    records = [await stores.finish(it, state=it) for it in ("counted", "sealed", "owed")]
    await stores.move()
    assert stores.in_redis() == {"sealed", "owed"}
    assert stores.redis.keys("finished:*") == []
    for record in records:
        assert (await load_record(stores.store, record.id)).to_json() == record.to_json()


async def test_a_move_that_is_killed_half_way_loses_and_doubles_nothing(stores, monkeypatch):
    await stores.finish("game")
    with monkeypatch.context() as patch:
        patch.setattr(stores.store, "commit", None)
        with pytest.raises(TypeError):
            await stores.move()
    assert (stores.in_redis(), await stores.listed(player="ann")) == ({"game"}, ["game"])
    await stores.move()
    assert (stores.in_redis(), await stores.listed(player="ann")) == (set(), ["game"])


async def test_a_replica_that_froze_cannot_add_its_old_batch(stores):
    await stores.finish("game")
    await stores.move()
    identity = stores.database.identity()
    assert stores.database.add_in_order(Batch(number=1), identity) is None
    assert stores.database.add_in_order(Batch(number=2), "before a restore") is None
    assert stores.database.add_in_order(Batch(number=2), identity) == {}


async def test_nothing_moves_to_another_database(stores, new_database):
    await stores.finish("game")
    own, stores.store = (
        stores.store,
        Store(stores.redis_url, new_database("sqlite"), owns_database=True),
    )
    await own.close()
    with pytest.raises(DatabaseAway):
        await stores.move()
    assert "is not this hall's database" in stores.store.archive.problem
    assert stores.in_redis() == {"game"}


async def test_a_new_hall_does_not_take_over_an_old_halls_games(stores):
    await stores.finish("game")
    await stores.move()
    stores.redis.flushdb()
    stores.store.archive._database = None
    with pytest.raises(DatabaseAway):
        await stores.listed()
    assert "another hall's games" in stores.store.archive.problem


@pytest.mark.parametrize("stores", ["postgresql"], indirect=True)
async def test_games_wait_in_redis_while_the_database_is_away(stores, postgres):
    await stores.finish("game")
    postgres.restart(signal.SIGQUIT)
    with pytest.raises(DatabaseAway):
        await stores.move()
    newcomer = AddAccount(name="cyd", password="x" * 20)  # only the database knows if it is new
    assert (await stores.command(newcomer)).retry_after
    assert await load_record(stores.store, "game")
    await until(lambda: stores.store.archive.problem is None)
    await stores.move()
    assert (stores.in_redis(), await stores.command(newcomer)) == (set(), Done())


async def test_a_listing_joins_both_stores_and_filters_them_alike(stores):
    async def add(prefix, days):
        await stores.finish(f"{prefix}plain", days=days + 0.3)
        await stores.finish(f"{prefix}poker", ["ann", "cyd"], days + 0.2, game="holdem")
        await stores.finish(f"cup-{prefix}1", ["bob", "cyd", "dee", "eve"], days + 0.1)

    await add("old", 5)
    await stores.move()
    await add("new", 1)
    everything = ["cup-new1", "newpoker", "newplain", "cup-old1", "oldpoker", "oldplain"]
    assert await stores.listed() == await stores.listed(limit=1) == everything
    assert await stores.listed(player="cyd", game="holdem") == ["newpoker", "oldpoker"]
    assert await stores.listed(game="Dominoes", limit=3) == [everything[n] for n in (0, 2, 3, 5)]
    assert await stores.listed(tournament="CUP") == ["cup-new1", "cup-old1"]
    assert await stores.listed(tournament="cup", player="ann") == []
    assert await stores.listed(tournament="cup", player="bob") == ["cup-new1", "cup-old1"]
    assert len(stores.database.positions(GameFilter("bob", None, "cup"), None, 9)) == 1
    since, until = (NOW - timedelta(it) for it in (5.25, 1.15))
    assert await stores.listed(since=since, until=until, limit=2) == everything[1:5]
    assert await stores.listed(player="'; DROP TABLE games; \0", after="\0%") == []
    await save_privacy(
        closing := Transaction(stores.store), Privacy(results=False), decides_visitors=False
    )
    await closing.commit()
    assert await stores.listed("ann", player="cyd") == ["newpoker", "oldpoker"]


async def test_a_table_that_is_done_moves_too_and_can_still_be_talked_at(stores):
    await stores.command(ANN)
    table = (await stores.command(CreateTable(game="tarot"), "ann")).table.id
    await stores.command(CloseTable(table=table))
    await stores.move()
    assert stores.redis.keys("tables*") == []
    await stores.command(Say(table=table, text="Merci"), "ann/browser")
    await stores.move()
    assert stores.redis.keys("tables*") == []
    assert [it.text for it in (await read_table(stores.store, table)).chat] == ["Merci"]


async def test_a_file_is_read_and_deleted_wherever_it_is(stores):
    for step, expected in [
        (lambda it: put_file(it, "log", b"text"), b"text"),
        (lambda it: delete_file(it, "log"), None),
    ]:
        step(writing := Transaction(stores.store))
        await writing.commit()
        assert await load_file(stores.store, "log") == expected
        await stores.move()
        assert (await load_file(stores.store, "log"), stores.redis.keys("files")) == (expected, [])


async def test_retention_deletes_what_is_older_than_its_cutoff_from_both_stores(stores):
    table = (await stores.command(CreateTable(game="tarot"))).table.id
    await stores.command(CloseTable(table=table))
    for place in ("moved", "recent"):
        await stores.finish(f"{place} old", days=3)
        await stores.finish(f"{place} new", days=1)
        if place == "moved":
            await stores.move()
    await stores.finish("sealed", days=3, state="sealed")
    await forget_before(NOW - timedelta(2), stores.store, None)
    assert await stores.listed() == ["recent new", "moved new", "sealed"]
    assert len(stores.database.positions(GameFilter("ann"), None, 9)) == 1
    assert await read_table(stores.store, table)
    await forget_before(NOW + timedelta(1), stores.store, None)
    assert (await stores.listed(), await read_table(stores.store, table)) == (["sealed"], None)


async def test_an_erased_name_leaves_both_stores_and_the_games_stay(stores):
    await stores.command(ANN)
    table = (await stores.command(CreateTable(game="tarot"), "ann")).table.id
    await stores.command(CloseTable(table=table))
    await stores.finish("moved", days=1)
    await stores.move()
    await stores.finish("recent")
    await stores.command(EraseAccount(name="ann"))
    while await continue_erasure(stores.store, None):
        pass
    await stores.move()
    for first, second in stores.database.stream():
        assert b'"ann"' not in first + (zlib.decompress(second) if second[:1] == b"x" else second)
    alias = (await load_record(stores.store, "moved")).players[0]
    assert await stores.listed(player=alias) == await stores.listed() == ["recent", "moved"]
    assert await stores.listed(player="ann") == []


def test_a_failure_names_neither_a_password_nor_a_statement():
    with pytest.raises(ParlourError) as caught:
        Database("postgresql://hall:secret@127.0.0.1:1/hall").file("game")
    assert (caught.value.code, "secret" in caught.value.message) == ("no-store", False)
