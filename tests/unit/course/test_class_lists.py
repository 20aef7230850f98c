import pytest

from parlour import ParlourError
from parlour._protocol.names import account_name
from parlour_course.class_lists.enrolment import enrol
from parlour_course.class_lists.roster import read_roster
from tests.support.data import DATA


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [one.account for one in enrol(read_roster(path, *arguments), {}, ())]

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
        "Nom;Prénom\r\nWest;Zoë\r\nO’Neill;Seán\r\n".encode("cp1252"),
        "Last Name\tFirst Name\nWest\tZoë\nO'Neill\tSeán\n".encode("utf-16"),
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
        ("a\n" * 400_000, "at most 10,000 lines"),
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


@pytest.mark.skipif(not DATA.exists(), reason=f"there is no outside data at {DATA}")
@pytest.mark.parametrize(
    ("names", "count"),
    [
        ("canvas-gradebook.csv", 2),
        ("github-classroom.csv", 3),
        ("emails.txt", 2),
        ("homonyms.csv", 3),
        ("moodle-worksheet.csv late-homonym.csv", 3),
        ("roster-total-row.csv", 3),
        ("excel-fr-cp1252.csv", 3),
    ],
)
def test_a_platforms_export_gives_its_students_and_a_second_reading_no_more(names, count):
    accounts = {}
    for name in names.split() * 2:
        roster = read_roster(DATA.parent / "cases/rosters" / name)
        accounts |= {one.account: one.student for one in enrol(roster, accounts, accounts)}
    assert len(accounts) == count
