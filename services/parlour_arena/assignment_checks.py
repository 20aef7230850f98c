"""Compares a tournament with its assignment: what is refused, and what staff are told. No I/O."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Final

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._text import plural
from parlour.messages.arena import Terms
from parlour.messages.submissions import Assignment, HandInsListed
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.schedule.terms import checked
from parlour_course.assignments.text import late_policy_text, time_text

MAX_NAMED: Final = 10
"""The most students whom a note names."""


def require_announced_terms(file: TournamentFile, assignment: Assignment) -> None:
    """Refuse a file that would mark students under other terms than those that they were told."""
    if file.assignment.late and file.assignment.applied_to(assignment).late != assignment.late:
        raise ParlourError(
            ErrorCode.CHANGED,
            f"the file's [late] is not that of {assignment.title}, where late work is: "
            f"{late_policy_text(assignment)}. Set it first, with `parlour submissions terms`",
        )
    # An assignment has no name until a file sets it, so until then nothing was announced.
    if file.scheme and assignment.name and file.terms != _played_as(assignment, file.terms):
        raise ParlourError(
            ErrorCode.CHANGED,
            f"the file's players, [options] or [time] are not those of {assignment.title}. If it "
            "is for another assignment, change its `name`. Otherwise set them first, with "
            "`parlour submissions terms`",
        )


def _played_as(assignment: Assignment, terms: Terms) -> Terms:
    """Return a tournament's terms, with the assignment's players, options and clock."""
    players = assignment.players or find_game(terms.game).default_players
    return checked(
        replace(terms, players=players, options=assignment.options, time=assignment.time)
    )


def file_notes(file: TournamentFile, assignment: Assignment) -> list[str]:
    """Say so if the assignment has another name or deadline than the file."""
    notes = []
    if assignment.title != file.terms.name:
        notes.append(f"These are the hand-ins for {assignment.title}.")
    if file.assignment.applied_to(assignment).deadline != assignment.deadline:
        due = time_text(assignment, assignment.deadline) or "none"
        notes.append(f"The deadline that counts is the hall's, {due}, and not the file's.")
    return notes


def time_notes(listed: HandInsListed) -> list[str]:
    """Say so if marks are being made while students can still hand in on time."""
    terms, now = listed.assignment, datetime.now(UTC)
    if terms.deadline is None:
        return []
    if now <= terms.deadline:
        due = time_text(terms, terms.deadline)
        return [f"The deadline of {terms.title}, {due}, has not passed, so these marks may change."]
    extended = [
        own.owner
        for own in listed.hand_ins
        if own.owner in listed.students and own.deadline and now <= own.deadline
    ]
    return [f"An extension is still open for {_students_text(extended)}."] if extended else []


def left_out_notes(listed: HandInsListed, tournament: Terms) -> list[str]:
    """Name the students who have a version that counts, and no place in the tournament."""
    entered = {name for entrant in tournament.entrants for name in (entrant.name, entrant.player)}
    left_out = [
        own.owner
        for own in listed.hand_ins
        if own.active and own.owner in listed.students and entered.isdisjoint((own.owner, own.team))
    ]
    if not left_out:
        return []
    return [
        f"{tournament.name} has yet to enter the work of {_students_text(left_out)}. "
        "Run its file again."
    ]


def _students_text(names: Sequence[str]) -> str:
    return f"{plural(len(names), 'student')}: {', '.join(names[:MAX_NAMED])}"
