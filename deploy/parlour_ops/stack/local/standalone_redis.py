"""A Redis started by itself, to read or write the data of a hall that is down."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

import redis

from parlour._protocol.credentials import new_password
from parlour_ops.home import Home
from parlour_ops.stack.local.launching import LogWatch, launch
from parlour_ops.stack.local.plan import redis_server
from parlour_ops.stack.local.process_list import ProcessEntry, end_processes, read_processes
from parlour_ops.stack.ports import Reservation

_PROCESS_FILE: Final = "run/standalone.json"
_FIRST_PORT: Final = 26_379


@contextmanager
def standalone_redis(home: Home, folder: Path) -> Iterator[str]:
    """Start a Redis on this folder, and yield its URL. The caller must hold the control lock."""
    end_standalone_redis(home)
    with Reservation() as reservation:
        port, password, logs = reservation.take(_FIRST_PORT), new_password(), LogWatch(home)
        url = f"redis://:{password}@127.0.0.1:{port}/0"
        where = "--bind", "127.0.0.1", "--port", str(port)
        planned = redis_server(home, folder, password, *where, copy=".standalone")
        server = launch(home, planned, detach=True)
        try:
            home.save(_PROCESS_FILE, [ProcessEntry.of("redis", server.pid)])
            while not _has_loaded(url):
                if server.poll() is not None:
                    raise logs.failure("redis")
                time.sleep(0.05)
            yield url
        finally:
            server.terminate()
            server.wait()
            home.forget(_PROCESS_FILE)


def end_standalone_redis(home: Home) -> None:
    """Stop a standalone Redis that a killed command left behind."""
    end_processes(read_processes(home, _PROCESS_FILE))
    home.forget(_PROCESS_FILE)


def _has_loaded(url: str) -> bool:
    with suppress(redis.ConnectionError, redis.TimeoutError), redis.Redis.from_url(url) as store:
        return bool(store.ping())
    return False
