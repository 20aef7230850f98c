import pytest

from tests.support.hall import Hall


@pytest.fixture
def hall(tmp_path):
    """A hall of its own, since a course takes in every account."""
    with Hall(tmp_path) as hall:
        yield hall
