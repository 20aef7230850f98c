"""The student's guide, from the first bot to a hand-in."""

import csv

import pytest

from tests.support.guides import follow, steps_of, text_of
from tests.support.shell import EXAMPLES, Shell

LOOKAHEAD = (EXAMPLES / "lookahead.py").read_text()


def test_the_guide_shows_the_bot_as_it_is():
    assert f"```python\n{LOOKAHEAD}```" in text_of("student")


@pytest.mark.long
@pytest.mark.timeout(900)
def test_each_command_prints_what_the_guide_shows(hall, tmp_path):
    hall.shell.write("class.csv", "Name\nChidi Okonkwo\n")
    hall.shell.write("class.toml", (EXAMPLES / "class.toml").read_text())
    [row] = csv.DictReader(
        hall.shell.run("account", "add", "--from", "class.csv").stdout.splitlines()
    )
    hall.shell.run("submissions", "terms", "class.toml")
    laptop, steps = Shell(tmp_path, tmp_path / "laptop"), steps_of("student")
    for step in steps[:3]:
        follow(laptop, step)
    laptop.write("mybot.py", LOOKAHEAD)
    for step in steps[3:]:
        follow(laptop, step, URL=row["URL"])
    assert "Chidi Okonkwo" in hall.shell.run("submissions", "list").stdout
