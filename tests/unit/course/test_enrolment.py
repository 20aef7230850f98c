"""Which rows of a class list are students, and which accounts are theirs."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour import ParlourError
from parlour._protocol.names import account_name
from parlour.messages.accounts import Student
from parlour_course.class_lists.enrolment import Students
from parlour_course.class_lists.names import login_for
from tests.support.class_lists import CANVAS, CASES, accounts_of, needs_cases, roster_of


@pytest.fixture
def add(tmp_path):
    return lambda text, *known: accounts_of(roster_of(tmp_path, text), *known)


@pytest.mark.parametrize(
    "rows",
    [
        "Name,Username\nWei Zhang,wz1\nWei Zhang,wz2\n",
        "Name,ID\nWei Zhang,1\nWei Zhang,2\n",
        "Name,Student ID,Email\nWei Zhang,3001,wz@x.example\nWei Zhang,3002,wz@x.example\n",
        "Name,Student ID,Username\nWei Zhang,n/a,wz1\nWei Zhang,n/a,wz2\n",
        "Name,Student ID\nWei Zhang,3001\nWei Zhang,\n",
        CANVAS + '"Zhang, Wei",7101,7102,wz1,A\n"Zhang, Wei",7102,7101,wz2,A\n',
    ],
)
def test_two_rows_are_two_people_and_keep_their_accounts_in_any_order(add, rows):
    accounts = add(rows)
    assert list(accounts) == ["Wei Zhang", "Wei Zhang 2"]
    head, first, second = rows.splitlines()
    again = add("\n".join([head, second, first]), accounts)
    assert (again, list(again)) == (accounts, ["Wei Zhang 2", "Wei Zhang"])


def test_ids_of_different_kinds_never_match(add):
    accounts = add(CANVAS + '"Lee, Ann",7101,,alee,A\n')
    assert list(add("Name,Student ID\nBo Lee,7101\n", accounts)) == ["Bo Lee"]
    assert list(add("name,github_username\nCy Ode,alee\n", accounts)) == ["Cy Ode"]


def test_a_student_who_is_listed_for_each_section_is_one(add):
    accounts = add("Name,Student ID,Section\nAnn Lee,0071,A\nAnn Lee,71,Lab 2\nAnn Lee,0071,A\n")
    assert accounts == {"Ann Lee": Student(name="Ann Lee", id="0071", section="A, Lab 2")}
    assert add("Ann Lee\n", accounts)["Ann Lee"] == Student(name="Ann Lee", id="0071")


def test_one_id_with_two_names_is_refused(add):
    with pytest.raises(ParlourError, match="lines 2 and 3 have one id, and two names"):
        add("Name,Student ID\nAnn Lee,3001\nBo Wu,3001\n")
    with pytest.raises(ParlourError, match="line 2 has the id of the account 'Ann Lee'"):
        add("Name,ID\nBo Wu,1001\n", add("Name,ID\nAnn Lee,1001\n"), ())
    assert len(add("Name,ID\nAnn Lee,1\nBo Wu,1\n")) == 2


def test_a_name_alone_matches_only_a_classmate_whom_no_other_row_claims(add):
    accounts = {"Ann Lee": Student(name="Ann Lee")}
    assert list(add("Name\nLee, Ann\n", accounts)) == ["Ann Lee"]
    assert list(add("Name\nLee, Ann\n", accounts, ())) == ["Ann Lee 2"]
    both = "Name,Username\nAnn Lee,al1\nAnn Lee,al2\n"
    assert list(add(both, accounts)) == ["Ann Lee 2", "Ann Lee 3"]
    accounts = {"Ann Lee": Student(name="Ann Lee", username="al2")}
    assert list(add(both, accounts)) == ["Ann Lee 2", "Ann Lee"]


@pytest.mark.parametrize(
    ("stored", "rows"),
    [
        ('"id":"S1","aliases":["alee","7101"]', CANVAS + '"Lee, Ann",7101,S1,alee,A\n'),
        ('"id":"7101","aliases":["alee","7101"]', CANVAS + '"Lee, Ann",7101,S7001,alee,A\n'),
        ('"id":"7101","aliases":["7101"]', "Name,ID\nAnn Lee,7101\n"),
        ('"id":"3001","aliases":["9001"]', "Name,Student ID\nAnn Lee,9001\n"),
        ('"aliases":["alee"]', "Name,Username\nAnn Lee-Wu,alee\n"),
        ('"aliases":["Participant 12"]', "Identifier,Full name\nParticipant 12,Ann Lee\n"),
    ],
)
def test_an_account_that_was_stored_with_untyped_ids_still_matches_its_row(add, stored, rows):
    accounts = {"ann": msgspec.json.decode(f'{{"name":"Ann Lee",{stored}}}', type=Student)}
    for _ in range(2):
        accounts = add(rows, accounts, ())
        assert list(accounts) == ["ann"]


def test_each_of_moodles_worksheets_gives_a_student_another_number(add):
    rows = "Identifier,Full name,Grade,Maximum Grade\nParticipant {},Ann Lee,,100\n"
    accounts = add(rows.format(12), add(rows.format(95)))
    assert accounts == {"Ann Lee": Student(name="Ann Lee", participants=("95", "12"))}


def test_a_later_list_does_not_undo_a_correction(add):
    accounts = {"Zoe Wset": Student(name="Zoë West", listed_name="Zoe Wset")}
    assert add("Zoe Wset\n", accounts) == add("Zoë West\n", accounts) == accounts


@pytest.mark.parametrize(
    ("written", "name", "login"),
    [
        ("Varga, Ilona (Ilo)", "Ilona (Ilo) Varga", "Ilona Varga"),
        ("Martin King, Jr.", "Martin King, Jr.", "Martin King Jr."),
        ("King, Jr., Martin", "Martin King, Jr.", "Martin King Jr."),
        ("Ann Lee (she, her)", "Ann Lee (she, her)", "Ann Lee"),
        ("Ann ❤️ Lee", "Ann ❤️ Lee", "Ann Lee"),
        ("\x1b[32mAnn\x1b[0m Lee\x07", "Ann Lee", "Ann Lee"),
        ("🦉", "🦉", "student"),
        ("=SUM(A1)", "=SUM(A1)", "SUM"),
        ("'t Hart", "'t Hart", "t Hart"),
        ("parlour.hall", "parlour.hall", "parlour-hall"),
        ("é" * 300, "é" * 300, "é" * 32),
    ],
    ids=lambda text: text[:20],
)
def test_a_name_is_any_text(add, written, name, login):
    for rows in (f'Name,Section\nBo Wu,\n"{written}",\n', f"Bo Wu\n{written}\n"):
        assert add(rows) == {"Bo Wu": Student(name="Bo Wu"), login: Student(name=name)}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(), st.integers(1, 2000))
def test_a_derived_login_is_valid(name, number):
    login = login_for(name, number) or "student"
    assert account_name(login) == login


@pytest.mark.parametrize(
    "rows",
    [
        "First name,Last name,ID number\nAnn,Lee,7001\nBo,Wu,7002\nYhteensä,,14003\n",
        "First name,Last name,ID number\nAnn,Lee,7001\nBo,Wu,7002\n,,14003\n",
        "Name,Student ID,Mark\nAnn Lee,7001,10\nBo Wu,7002,14\nTổng cộng,,24\n",
        "Name,Student ID,Mark\nAnn Lee,7001,10\nBo Wu,7002,14\n平均,,12\n",
        "Name,Email\nAnn Lee,a@x.example\nBo Wu,b@x.example\nRazem: 2,\n",
        CANVAS + ",,,,,Manual Posting (scores hidden)\nAnn Lee,1,,al,A\nBo Wu,2,,bw,A\n",
        CANVAS + "Mögliche Punkte,,,,,100\nAnn Lee,1,,al,A\nBo Wu,2,,bw,A\n",
        CANVAS + f"Ann Lee,1,,al,A\nBo Wu,2,,bw,A\nTestkursteilnehmer,3,,{'8f' * 20},A\n",
        "Name,Username\nAnn Lee,al\nBo Wu,bw\nTa Li,tli_previewuser\n",
    ],
)
def test_a_row_that_is_no_students_is_left_out_with_a_note(tmp_path, rows):
    roster = roster_of(tmp_path, rows)
    assert (list(accounts_of(roster)), len(roster.notes)) == (["Ann Lee", "Bo Wu"], 1)


@pytest.mark.parametrize("last", ["Sukarno,3,9", "Sukarno,,", "Cy Ode,,14", "Sukarno,7003,24"])
def test_a_last_student_with_one_name_or_no_id_is_no_total(add, last):
    assert len(add(f"Name,Student ID,Mark\nAnn Lee,1,10\nBo Wu,2,14\n{last}\n")) == 3


@needs_cases
@pytest.mark.parametrize(
    ("names", "logins"),
    [
        ("canvas-nickname.csv", ["Ilona Varga", "Tam Obi"]),
        ("moodle-de.csv moodle-gradebook.csv brightspace.csv", ["Ilona Varga"]),
        ("zeros-kept.csv zeros-lost.csv", ["Ida Marsh", "Ben Okafor"]),
    ],
)
def test_the_sample_gradebooks_give_their_students(add, names, logins):
    accounts = {}
    for name in names.split():
        accounts |= add((CASES / "gradebooks" / name).read_bytes(), accounts)
    assert list(accounts) == logins


def test_staff_find_a_student_by_login_name_id_or_address():
    students = Students(
        {
            "Wei Zhang": Student(name="Wei Zhang", id="0071", email="wz@x.example"),
            "Wei Zhang 2": Student(name="Wei Zhang", platform_id="71", github="wz-codes"),
        }
    )
    assert students.find("wei zhang") == students.find("WZ@x.example") == ["Wei Zhang"]
    assert students.find("Zhang, Wei") == students.find("71") == ["Wei Zhang", "Wei Zhang 2"]
    assert students.find("wz-codes") == ["Wei Zhang 2"]
    assert students.find("Zhang") == students.find("") == []


@pytest.mark.parametrize(
    ("rows", "expected"), [("Ann Lee\n", False), ("Name,\nAnn,\n", False), ("Name,Id\nA,1\n", True)]
)
def test_a_list_of_names_is_no_gradebook(tmp_path, rows, expected):
    assert roster_of(tmp_path, rows).is_gradebook is expected
