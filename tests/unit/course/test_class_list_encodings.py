"""Class lists and gradebooks that are not Unicode."""

import pytest

from parlour import ParlourError
from parlour_course.class_lists.roster import read_roster
from parlour_course.platforms.gradebook import fill_gradebook


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding):
        (tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return tmp_path / "class.csv"

    return saved


@pytest.mark.parametrize(
    ("encoding", "name", "misread"),
    [("cp1250", "Łukasz Nowak", "£ukasz Nowak"), ("cp1254", "Ayşe Kaya", "Ayþe Kaya")],
)
def test_adding_a_class_says_how_it_was_read(hall, saved, encoding, name, misread):
    path = saved(f"Name,Id\nAnn Lee,1001\n{name},1002\n", encoding)
    said = hall.shell.run("account", "add", "--from", path, "--dry-run", status=None).stderr
    assert "read as Windows-1252" in said
    assert f"Line 3: {misread}" in said
    assert "--encoding" in said
    assert "Ann Lee" not in said
    named = hall.shell.run("account", "add", "--from", path, "--dry-run", "--encoding", encoding)
    assert name in named.stdout


def test_filling_a_gradebook_says_how_it_was_read(saved):
    book = read_roster(saved("Name,Grade\r\nAyşe Kaya,\r\n", "cp1254"))
    filled = fill_gradebook(book, [], {}, "", "Final", 100)
    assert "read as Windows-1252" in filled.notes[1]
    assert filled.content.decode("cp1254") == "Name,Grade\r\nAyşe Kaya,\r\n"


def test_a_gradebook_gets_no_question_marks_for_letters_that_it_cannot_hold(saved):
    book = read_roster(saved("Name,Id\r\nZoë West,1001\r\n", "cp1252"))
    with pytest.raises(ParlourError, match="has no 'ł'"):
        fill_gradebook(book, [], {}, "", "Finał", 100)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_list_in_unicode_needs_no_check(saved, encoding):
    roster = read_roster(saved("Name\nŁukasz Nowak\nAnn Lee\n", encoding))
    assert [student.name for student in roster.students.values()] == ["Łukasz Nowak", "Ann Lee"]
    assert roster.encoding_notes == []


@pytest.mark.parametrize("name", ["Zoë West", "Ñu", "Þór Ægisson", "Åse Ødegård"])
@pytest.mark.parametrize("end", ["", "\r\n"])
def test_a_short_list_in_windows_1252_is_not_taken_for_utf_16(saved, name, end):
    [student] = read_roster(saved(name + end, "cp1252")).students.values()
    assert student.name == name
