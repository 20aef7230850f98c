import pytest

from parlour import ParlourError
from parlour._protocol.names import account_name
from parlour_tables.roster import read_roster


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path, *arguments)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "Zoë West\nSeán O'Neill",
        "\ufeffNAME\r\n Zoe\u0308  West \r\n\r\nSeán O’Neill\r\n",
        'Student,Mark\n"West, Zoë",12\n"O\'Neill, Seán",14\n',
        "Name\nWest, Zoë\nO'Neill, Seán\n",
        "Students;;\n;;\nId;Last name;First name\n1;West;Zoë\n2;O'Neill;Seán\n;;\n",
        "sep=;\nNom;Prénom;Note\nWest;Zoë;12,5\nNom;Prénom;Note\nO'Neill;Seán;14\n",
        "E-mail\tFull Name\rz@example.org\tZoë West\rs@example.org\tSeán O'Neill\r",
        "# exported today\n#,Name\n1,Zoë West\n2,Seán O'Neill\n",
        "Zoë West,,\nSeán O'Neill,,\n,,\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == ["Zoë West", "Seán O'Neill"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "1 to 2000 names"),
        ("1;Zoë;West\n", "line 1 has several columns"),
        ("Name,Mark\nZoë,1\n,2\n", "line 3 has no name"),
        ("Name\nZoë\nBob\nZOË\n", "lines 2 and 4 are both"),
        ("Name\n=SUM(A1)\n", "line 2: '=SUM"),
        ("Name\nZoë\n".encode("cp1252"), "save it as CSV UTF-8"),
        ("x" * (1 << 20) + "\n", "at most 1 MiB"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_roster_that_is_unclear_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(ParlourError, match=cause):
        read(content)


def test_an_unusual_column_or_encoding_can_be_named(read):
    assert read("Nr;Alumno\n1;Iñigo\n".encode("cp1252"), "alumno", "cp1252") == ["Iñigo"]


@pytest.mark.parametrize("name", ["Nguyễn Thị", "Ọ̀ṣun", "प्रिया", "สมศักดิ์", "李雷"])
def test_a_name_may_have_the_marks_of_any_script(name):
    assert account_name(name) == name
