"""Marks as a table, for the terminal, the operator's page and a spreadsheet."""

from collections.abc import Mapping, Sequence

from parlour._text.spreadsheet import to_csv
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark


def mark_cells(marks: Sequence[Mark]) -> tuple[list[str], list[list[str]]]:
    rows = [[it.name, f"{it.mark:g}", "near" * it.is_borderline, it.reason] for it in marks]
    return ["Entrant", "Mark>", "Border", "Why"], rows


def marks_csv(marks: Sequence[Mark], students: Mapping[str, Student]) -> str:
    rows: list[list[object]] = [
        [
            "name",
            "student",
            "id",
            "email",
            "section",
            "mark",
            "participation",
            "borderline",
            "reason",
        ]
    ]
    for it in marks:
        who = students.get(it.player, Student())
        details = who.name, who.id, who.email, who.section
        rows.append([it.name, *details, it.mark, it.participation, it.is_borderline, it.reason])
    return to_csv(rows)
