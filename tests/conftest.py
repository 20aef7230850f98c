import os
import signal

import pytest
from hypothesis import settings

from tests.support.hall import Hall
from tests.support.postgres import Postgres
from tests.support.shell import Shell

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# The tests are of the pages as they are now, and not as they were last committed.
os.environ["PARLOUR_WEB_UNCOMMITTED"] = "1"

# Commands inherit an ignored signal, as from `nohup` or a script's `&`, but not a handler.
for number in signal.Signals:
    if number.name in ("SIGHUP", "SIGINT") and signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture
def shell(tmp_path):
    """The `parlour` command, in an empty folder and with no hall."""
    return Shell(tmp_path, tmp_path / "home")


@pytest.fixture(scope="session")
def _hall(tmp_path_factory):
    with Hall(tmp_path_factory.mktemp("hall")) as hall:
        yield hall


@pytest.fixture
def hall(_hall, tmp_path):
    """A running hall that the tests share. It is ready when a test starts."""
    _hall.wait_until_ready()
    _hall.shell.folder = tmp_path
    yield _hall
    _hall.shell.end_background()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server
