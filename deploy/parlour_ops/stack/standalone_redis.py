"""A Redis started by itself, to read or write the data of a hall that is down."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import Home
from parlour_ops.stack.plan import redis_server, redis_url
from parlour_ops.stack.ports import USUAL_PORTS, free_port, load_ports


@contextmanager
def standalone_redis(home: Home, folder: Path) -> Iterator[str]:
    """Yields its URL."""
    port = free_port((load_ports(home) or USUAL_PORTS).redis)
    with (
        (home.folder("logs") / "redis.log").open("ab") as log,
        subprocess.Popen(
            redis_server(home, port, folder).command, stdout=log, stderr=log
        ) as server,
    ):
        try:
            while not _has_loaded(redis_url(home, port)):
                if server.poll() is not None:
                    raise ParlourError(
                        ErrorCode.NO_STORE, "Redis did not start; see `parlour logs redis`"
                    )
                time.sleep(0.05)
            yield redis_url(home, port)
        finally:
            server.terminate()


def _has_loaded(url: str) -> bool:
    with suppress(redis.ConnectionError), redis.Redis.from_url(url) as store:
        return bool(store.ping())
    return False
