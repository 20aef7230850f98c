"""A real Redis and a real database of each kind, with no service running."""

import pytest
import redis

from parlour._store.database.database import Database
from parlour_ops.home import Home
from parlour_ops.stack.local.standalone_redis import standalone_redis
from tests.database.stores import Stores


@pytest.fixture(scope="session")
def _redis_url(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("stores"))
    with standalone_redis(home, home.folder("redis")) as url:
        yield url


@pytest.fixture
def new_database(request, tmp_path):
    """Gives the URL of an empty one of either kind."""
    homes = (Home(tmp_path / f"Zoë's home? {number}%20") for number in range(9))

    def new(kind):
        if kind == "sqlite":
            return next(homes).sqlite_url()
        return request.getfixturevalue("postgres").new_database()

    return new


@pytest.fixture(params=["sqlite", "postgresql"])
async def stores(request, _redis_url, new_database):
    url = new_database(request.param)
    with redis.Redis.from_url(_redis_url) as client, Database(url) as database:
        client.flushdb()
        stores = Stores(_redis_url, url, client, database)
        await stores.store.archive.run(lambda _: None)
        yield stores
        await stores.store.close()
