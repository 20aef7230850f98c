"""Marks as a table, for the terminal, the operator's page and a spreadsheet."""

from collections.abc import Mapping, Sequence

from parlour._text.spreadsheet import to_csv
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark


def mark_text(mark: Mark) -> str:
    return "" if mark.mark is None else f"{mark.mark:g}"


def changed_marks(
    before: Sequence[Mark], after: Sequence[Mark]
) -> dict[str, tuple[Mark | None, Mark | None]]:
    """Return the old and the new mark of each account whose mark differs."""
    old, new = ({mark.player: mark for mark in marks} for marks in (before, after))
    pairs = {account: (old.get(account), new.get(account)) for account in old | new}
    return {account: pair for account, pair in pairs.items() if len(set(map(_shown, pair))) > 1}


def change_text(old: Mark | None, new: Mark | None) -> str:
    return f"from {_shown(old)} to {_shown(new)}"


def _shown(mark: Mark | None) -> str:
    if mark and mark.participation == "excused":
        return "excused"
    return (mark and mark_text(mark)) or "none"


def _who(mark: Mark) -> str:
    return f"{mark.player} ({mark.name})" if mark.is_teams else mark.name


def mark_cells(marks: Sequence[Mark]) -> tuple[list[str], list[list[str]]]:
    rows = [
        [_who(mark), mark_text(mark), "near" if mark.is_borderline else "", mark.reason]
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
        rows.append([mark.player if mark.is_teams else mark.name, *details, *verdict])
    return to_csv(rows)
