"""What a service shows to Prometheus, and to a health check."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Final
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import Counter, Gauge, disable_created_metrics, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from parlour._service.usage import Usage
from parlour.errors import ErrorCode, ParlourError

HEALTHY_SECONDS: Final = 5.0
"""A service counts as healthy for this long after it has touched its health file."""

HEALTHY: Final = Gauge("parlour_healthy", "1 while the service can do its work")
BODIES: Final = Counter("parlour_bodies", "AMQP bodies received")
REFUSALS: Final = Counter("parlour_refusals", "Messages that could not be read")
BUSY: Final = Counter("parlour_busy", "Requests turned away because their account's queue was full")
_SHARES: Final = Gauge("parlour_account_share", "The heaviest accounts' share of time", ["account"])
STORE_FAILURES: Final = Counter("parlour_store_failures", "Times that Redis stopped play")
BACKLOG: Final = Gauge("parlour_backlog_seconds", "How long a message waits to be read")
GAMES_IN_PLAY: Final = Gauge("parlour_tables", "Games that this replica referees")
MOVES: Final = Counter("parlour_moves", "Moves committed")
EJECTIONS: Final = Counter("parlour_ejections", "Players ejected", ["contract"])


def report_busiest_accounts(usage: Usage) -> dict[str, float]:
    usage.age(time.monotonic())
    heaviest = usage.heaviest()
    _SHARES.clear()
    for account, share in heaviest.items():
        _SHARES.labels(account).set(share)
    return heaviest


def is_healthy(health_file: Path) -> bool:
    with suppress(FileNotFoundError):
        return abs(time.time() - health_file.stat().st_mtime) < HEALTHY_SECONDS
    return False


class _Silent(WSGIRequestHandler):
    timeout = 5

    def log_message(self, *_: object) -> None:
        pass


def serve_metrics(address: str, health_file: Path) -> None:
    """Answer `/health` and `/metrics` from a thread, which a stuck event loop does not stop."""
    HEALTHY.set_function(lambda: is_healthy(health_file))
    disable_created_metrics()  # type: ignore[no-untyped-call]
    metrics = make_wsgi_app()

    def application(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if request["PATH_INFO"] != "/health":
            body: Iterable[bytes] = metrics(request, respond)
            return body
        status = "200 OK" if is_healthy(health_file) else "503 Service Unavailable"
        respond(status, [("Content-Type", "text/plain")])
        return [status.encode()]

    host, _, port = address.rpartition(":")
    try:
        server = make_server(host, int(port), application, ThreadingWSGIServer, _Silent)
    except (ValueError, OverflowError, OSError) as error:
        message = f"cannot serve metrics at the HOST:PORT '{address}': {error}"
        raise ParlourError(ErrorCode.BAD_SETTING, message) from None
    threading.Thread(target=server.serve_forever, args=[60], daemon=True).start()
