"""What goes back to a platform's gradebook."""

import io

import openpyxl
import pytest

from parlour import ParlourError
from parlour.messages.marks import Mark
from parlour_course.class_lists.roster import read_roster
from parlour_course.platforms.gradebook import fill_gradebook
from tests.support.class_lists import CANVAS, CASES, accounts_of, needs_cases, roster_of

KEPT = "Student,ID,SIS User ID,SIS Login ID,Section"


def mark(account, value=80.5, participation="played"):
    return Mark(name=account, player=account, mark=value, participation=participation, reason="a<b")


def fill(book, column="", marks=None, most=100, title="final"):
    """Return the lines and the notes. Without `marks`, each student has 80.5."""
    students = accounts_of(book)
    marks = list(map(mark, students)) if marks is None else marks
    filled = fill_gradebook(book, marks, students, column, title, most)
    return filled.content.decode(book.sheet.encoding).splitlines(), filled.notes


def case(name):
    return read_roster(CASES / "gradebooks" / name)


@needs_cases
@pytest.mark.parametrize(
    "name", ["canvas-final-exam.csv", "canvas-one-other-assignment.csv", "canvas-week-one.csv"]
)
def test_another_assignments_column_is_neither_filled_nor_sent_back(name):
    lines, notes = fill(case(name))
    assert lines == [
        f"{KEPT},final",
        "    Points Possible,,,,,100",
        '"Varga, Ilona",7101,S7001,ivarga,A,80.5',
        '"Møller, Søren",7102,S7002,smoller,A,80.5',
    ]
    assert notes[0] == "The marks are in a new column, 'final'."


@needs_cases
@pytest.mark.parametrize(
    ("name", "column", "heading", "last_line"),
    [
        ("canvas-final-exam.csv", "Dominoes bot", "Dominoes bot (502)", "smoller,A,80.5"),
        ("canvas-nickname.csv", "Final bot (502)", "Final bot (502)", "tobi,A,80.5"),
        ("zeros-lost.csv", "", "final (12)", "bokafor,A,80.5"),
        ("moodle-de.csv", "", "Bewertung", 'Abgegeben,"80,5","100,00",Ja,-,-,a&lt;b'),
        ("moodle-en.csv", "", "Grade", "Submitted,80.5,100.00,Yes,-,-,a&lt;b"),
        ("moodle-gradebook.csv", "", "final", "Varga,,iv@school.example,80.5,1798000000"),
        ("moodle-gradebook.csv", "Final bot", "Assignment: Final bot (Real)", "e,80.5,1798000000"),
        ("brightspace.csv", "", "final Points Grade <Numeric MaxPoints:100>", "example,80.5,#"),
        (
            "brightspace.csv",
            "Final bot",
            "Final bot Points Grade <Numeric MaxPoints:100>",
            "#700001,#ivarga,Varga,Ilona,iv@school.example,80.5,#",
        ),
        ("blackboard.xls", "final-bot", "Final bot [Total Pts: 100 Score] |9002", "700003\t80.5"),
    ],
)
def test_the_first_note_names_the_column_that_is_filled(name, column, heading, last_line):
    lines, notes = fill(case(name), column)
    assert heading in lines[0]
    assert notes[0].endswith(f" '{heading}'.")
    assert lines[-1].endswith(last_line)


@needs_cases
@pytest.mark.parametrize(
    ("name", "column", "most", "cause"),
    [
        ("canvas-week-one.csv", "Final bot", 100, "out of 20, and the marks are out of 100"),
        ("canvas-class.csv", "Final Score", 100, "Canvas would not import"),
        ("canvas-class.csv", "Bot Final Grade", 100, "Canvas would not import"),
        ("canvas-class.csv", "Bot (2027)", 100, "for another assignment's"),
        ("canvas-class.csv", "Section", 100, "takes no marks"),
        ("moodle-de.csv", "", 20, "out of 100, and the marks are out of 20"),
        ("moodle-en.csv", "Bot", 100, "cannot take 'Bot'; it has 'Identifier'"),
        ("brightspace.csv", "Final bot", 20, "out of 100"),
        ("blackboard.xls", "Final bot", 20, "out of 100"),
        ("blackboard.xls", "Total", 100, "takes no marks"),
    ],
)
def test_a_column_that_would_harm_the_marks_is_refused(name, column, most, cause):
    with pytest.raises(ParlourError, match=cause):
        fill(case(name), column, most=most)


def test_two_columns_of_one_title_are_refused(tmp_path):
    book = roster_of(tmp_path, f"{KEPT},final (1),Final (2)\nAnn Lee,1,,al,A,,\n")
    with pytest.raises(ParlourError, match="could go under"):
        fill(book)
    assert fill(book, "Final (2)")[0][0] == f"{KEPT},Final (2)"


def test_the_excused_stay_so_and_no_old_mark_goes_back(tmp_path):
    rows = "Ann,1,,a,A,EX\nBo,2,,b,A,11\nCy,3,,c,A,12\nDi,4,,d,A,13\nEd,5,,e,A,14\n"
    marks = [mark("Ann"), mark("Bo", None, "excused"), mark("Cy", None, "pending"), mark("Ed", 0)]
    lines, notes = fill(roster_of(tmp_path, CANVAS + rows), "Bot", marks)
    assert lines[1:] == ["Ann,1,,a,A,EX", "Bo,2,,b,A,EX", "Cy,3,,c,A,", "Ed,5,,e,A,0"]
    assert "Line 5, Di, has no mark." in notes


@pytest.mark.parametrize(
    "header",
    [
        "Identifiant,Nom complet,Note,Note maximale,Feedback par commentaires",
        "Identificador,Nombre completo,Calificación,Calificación máxima,"
        "Comentarios de retroalimentación",
    ],
)
def test_moodles_worksheet_is_filled_in_french_and_spanish(tmp_path, header):
    rows = 'Participant1,Ann Lee,,"20,00",\nParticipante 2,Bo Wu,9,"20,00",old\n'
    marks = [mark("Ann Lee", 12.5), mark("Bo Wu", None, "excused")]
    lines, notes = fill(roster_of(tmp_path, f"{header}\n{rows}"), "", marks, 20)
    assert lines[1:] == [
        'Participant1,Ann Lee,"12,5","20,00",a&lt;b',
        'Participante 2,Bo Wu,,"20,00",a&lt;b',
    ]
    assert "Bo Wu is excused" in notes[-1]


def test_a_spreadsheets_column_that_has_marks_is_not_taken_for_this_assignments(tmp_path):
    lines, _ = fill(roster_of(tmp_path, "Name,Grade\nAnn Lee,12\n"))
    assert lines == ["Name,final", "Ann Lee,80.5"]
    with pytest.raises(ParlourError, match="out of 20"):
        fill(roster_of(tmp_path, "Nom;Note /20\nAnn Lee;\n"))


def test_a_namesake_who_has_no_mark_gets_none(tmp_path):
    students = accounts_of(roster_of(tmp_path, "Name,Username\nLi Wu,lw1\nLi Wu,lw2\n"))
    book = roster_of(tmp_path, "Name,Grade\nLi Wu,\n")
    filled = fill_gradebook(book, [mark("Li Wu 2")], students, "", "final", 100)
    assert filled.content == b"Name,Grade\r\nLi Wu,\r\n"


def test_a_workbook_is_read_and_filled_by_id_with_its_text_as_text(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["L3"],
        ["N° étudiant", "Nom", "Prénom", "Note"],
        [3001, "Wu", "Li"],
        [3002, "Wu", "Li"],
    ):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    roster = read_roster(tmp_path / "class.xlsx")
    filled = fill_gradebook(roster, [mark("Li Wu 2", 12.5)], accounts_of(roster), "", "final", 20)
    sheet = openpyxl.load_workbook(io.BytesIO(filled.content)).active
    assert [cell.value for cell in sheet["D"]] == [None, "Note", None, 12.5]
    assert filled.notes[1:] == ["Line 3, Li Wu, has no mark."]
