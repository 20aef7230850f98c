"""Marks as a table, for the terminal, the operator's page and a spreadsheet."""

from collections.abc import Mapping, Sequence

from parlour._text.spreadsheet import to_csv
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark


def mark_text(mark: Mark) -> str:
    return "" if mark.mark is None else f"{mark.mark:g}"


def mark_cells(marks: Sequence[Mark]) -> tuple[list[str], list[list[str]]]:
    rows = [
        [mark.name, mark_text(mark), "near" if mark.is_borderline else "", mark.reason]
        for mark in marks
    ]
    return ["Entrant", "Mark>", "Border", "Why"], rows


def marks_csv(marks: Sequence[Mark], students: Mapping[str, Student]) -> str:
    headings = "name student id email section mark participation borderline reason"
    rows: list[list[object]] = [[*headings.split()]]
    for mark in marks:
        student = students.get(mark.player, Student())
        details = student.name, student.id, student.email, student.section
        verdict = mark.mark, mark.participation, mark.is_borderline, mark.reason
        rows.append([mark.name, *details, *verdict])
    return to_csv(rows)
