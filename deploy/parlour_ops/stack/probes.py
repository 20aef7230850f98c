"""Reaching a hall's servers directly, to learn why its services cannot."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Final

import aiohttp
import redis
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._amqp.broker_probe import probe_broker
from parlour._remote.event_loop import run_client
from parlour_ops.stack.servers import Servers
from parlour_tables.accounts.broker_admin import BrokerAdmin

if TYPE_CHECKING:
    from parlour._store.database.database import Database

PROBE_SECONDS: Final = 10.0


@contextmanager
def connected_redis(url: str, timeout: float | None = None) -> Iterator[Any]:
    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=PROBE_SECONDS, socket_timeout=timeout
        ) as store:
            yield store
    except (redis.RedisError, ValueError, TypeError) as error:
        raise ParlourError(ErrorCode.NO_STORE, f"Redis failed: {error}") from None


def connected_database(url: str) -> "Database":
    from parlour._store.database.database import Database  # most commands need not load SQLAlchemy

    return Database(url)


def require_broker(url: str) -> None:
    run_client(probe_broker(url, PROBE_SECONDS))


def require_servers(servers: Servers) -> None:
    """Raise an error with the reason, unless each named server answers and takes its password."""
    if servers.redis_url:
        with connected_redis(servers.redis_url, PROBE_SECONDS) as store:
            store.ping()
    if servers.database_url.startswith("postgres"):  # a file may be in a container
        with connected_database(servers.database_url) as database:
            database.check()
    if servers.broker_url:
        require_broker(servers.broker_url)
    if servers.admin_url:
        run_client(_require_admin(servers.admin_url))


async def _require_admin(url: str) -> None:
    admin = BrokerAdmin(url)
    try:
        await admin.user_names()
        await admin.require_one_node()
    except (aiohttp.ClientError, TimeoutError) as error:
        is_refusal = isinstance(error, aiohttp.ClientResponseError) and error.status in (401, 403)
        reason = "wants an administrator" if is_refusal else f"fails with {type(error).__name__}"
        raise ParlourError(
            ErrorCode.UNREACHABLE, f"RabbitMQ's management API at {URL(url).origin()} {reason}"
        ) from None
    finally:
        await admin.close()
