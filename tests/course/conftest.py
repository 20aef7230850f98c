import pytest

from tests.support.hall import Hall


@pytest.fixture
def hall(tmp_path):
    """A hall of its own, since a course takes in every account."""
    with Hall(tmp_path) as hall:
        yield hall


@pytest.fixture(scope="module")
def own_hall(tmp_path_factory):
    """A hall that the tests of one file share."""
    with Hall(tmp_path_factory.mktemp("course")) as hall:
        yield hall
