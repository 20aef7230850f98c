"""The commands of the club's guide. The browser's tests follow its steps on the pages."""

import pytest

from tests.support.guides import follow, steps_of
from tests.support.hall import Hall


@pytest.mark.long
def test_each_command_prints_what_the_guide_shows(tmp_path):
    hall = Hall(tmp_path)
    up, web, down = steps_of("club")
    try:
        follow(hall.shell, up, **dict.fromkeys(("0.0.0.0", "192.168.1.20"), "127.0.0.1"))
        assert follow(hall.shell, web).stdout.startswith("https://127.0.0.1:")
    finally:
        follow(hall.shell, down)
