"""Checks and completes the environment of `parlour serve`, which may have been typed by hand."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import account_url
from parlour._protocol.names import HALL, VISITOR
from parlour._service.settings import setting
from parlour_ops.home import Home
from parlour_ops.stack.servers import check_url


def prepare_environment(service: str) -> None:
    broker = setting("PARLOUR_BROKER_URL")
    if service == "web":
        _prepare_gateway(broker)
    else:
        check_url("PARLOUR_BROKER_URL", broker)
        if not os.environ.get("PARLOUR_DATABASE_URL"):
            os.environ["PARLOUR_DATABASE_URL"] = Home.from_environment().sqlite_url()
        for name in ("PARLOUR_REDIS_URL", "PARLOUR_ADMIN_URL", "PARLOUR_DATABASE_URL"):
            if os.environ.get(name):
                check_url(name, os.environ[name])
    if not os.environ.get("PARLOUR_HEALTH_FILE"):
        folder = tempfile.mkdtemp(prefix="parlour-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        os.environ["PARLOUR_HEALTH_FILE"] = str(Path(folder, "healthy"))
    if not os.access(Path(os.environ["PARLOUR_HEALTH_FILE"]).parent, os.W_OK):
        raise ParlourError(ErrorCode.BAD_SETTING, "PARLOUR_HEALTH_FILE cannot be written")


def _prepare_gateway(broker: str) -> None:
    """Visitors act through the web service's account, so that must not be the hall's own."""
    check_url("PARLOUR_BROKER_URL", broker, users=(VISITOR, HALL))
    if URL(broker.strip()).user == HALL:
        password = setting("PARLOUR_VISITOR_PASSWORD")
        os.environ["PARLOUR_BROKER_URL"] = account_url(broker, VISITOR, password)
    try:
        port = URL(f"//{setting('PARLOUR_WEB_ADDRESS')}").port
    except ValueError:
        port = None
    if port is None:
        raise ParlourError(
            ErrorCode.BAD_SETTING, "PARLOUR_WEB_ADDRESS must look like 127.0.0.1:8080"
        )
    if bool(os.environ.get("PARLOUR_TLS_CERT")) != bool(os.environ.get("PARLOUR_TLS_KEY")):
        raise ParlourError(ErrorCode.BAD_SETTING, "PARLOUR_TLS_CERT goes with PARLOUR_TLS_KEY")
