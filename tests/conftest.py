import pytest
from hypothesis import settings

from tests.support.hall import Hall
from tests.support.postgres import Postgres
from tests.support.shell import Shell

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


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
