from datetime import UTC, datetime, timedelta

import pytest

from parlour import ParlourError
from parlour.messages.tables import CreateTable
from parlour_tables.tables.chat import say
from parlour_tables.tables.creation import new_table

NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture
def table():
    return new_table("t", "ann", CreateTable(game="dominoes"), NOW)


@pytest.mark.parametrize("text", ["", " \n ", "é" * 501, "\x1b[2J"])
def test_a_line_is_not_empty_too_long_or_able_to_steer_a_terminal(table, text):
    with pytest.raises(ParlourError) as caught:
        say(table, "ann", text, NOW)
    assert (caught.value.code, table.chat) == ("bad-chat", [])


def test_a_line_is_one_line_in_any_script(table):
    say(table, "ann", " नमस्ते\r\n👩‍👧 ", NOW)
    assert table.chat[0].text == "नमस्ते 👩‍👧"


def test_the_sixth_line_in_ten_seconds_is_refused_to_its_speaker_alone(table):
    for _ in range(5):
        say(table, "ann", "hi", NOW)
    with pytest.raises(ParlourError, match="5 lines at a table in 10 seconds"):
        say(table, "ann", "hi", NOW + timedelta(seconds=9))
    say(table, "bob", "hi", NOW)
    say(table, "ann", "hi", NOW + timedelta(seconds=10))


def test_the_last_fifty_lines_are_kept(table):
    for minute in range(60):
        say(table, "ann", "hi", NOW + timedelta(minutes=minute))
    assert [line.number for line in table.chat] == list(range(10, 60))
