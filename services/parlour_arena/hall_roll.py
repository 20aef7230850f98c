"""Whom a tournament's file can name on a hall. The hall is asked only what the file needs."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError, find_game
from parlour._protocol.routes import TABLES
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import Which
from parlour._text import plural
from parlour.messages import Reply, Request
from parlour.messages.accounts import AccountsListed, ListAccounts, Student
from parlour.messages.arena import Terms
from parlour.messages.courses import ClassFound, GetClass
from parlour.messages.submissions import RUNNER, Assignment, HandInsListed, ListHandIns
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.schedule.terms import checked
from parlour_course.assignments.text import late_policy_text, time_text

ReplyT = TypeVar("ReplyT", bound=Reply)


class HallRoll:
    """`file` is the tournament's file, read without its entrants."""

    def __init__(self, url: str, which: Which, file: TournamentFile) -> None:
        self._url, self._which, self._file = url, which, file

    @cached_property
    def accounts(self) -> list[str]:
        """Every account for the operator, and those of the course for a teacher."""
        try:
            return self._ask(ListAccounts(), AccountsListed, TABLES).names
        except ParlourError as error:
            if error.code != ErrorCode.FORBIDDEN:
                raise
        return [*self._class.students, *self._class.left, *self._class.course.staff]

    @property
    def students(self) -> Mapping[str, Student]:
        return self.hand_ins.students if self.hand_ins else self._class.students

    @property
    def teams(self) -> dict[str, str]:
        listed = self.hand_ins.hand_ins if self.hand_ins else []
        return {own.owner: own.team for own in listed if own.team}

    @cached_property
    def hand_ins(self) -> HandInsListed | None:
        """The assignment's hand-ins, if the file plays them.

        It is the one that is named, or else the file's namesake, or else the game's only one.
        """
        file, course = self._file, self._which.get("course", "")
        if not file.plays_hand_ins:
            return None
        named = self._which.get("assignment") or file.assignment.name
        which = Which(game=file.terms.game, course=course)
        try:
            request = ListHandIns(**which | Which(assignment=named or file.terms.name))
            return self._ask(request, HandInsListed)
        except ParlourError as error:
            if named or error.code != ErrorCode.UNKNOWN_ASSIGNMENT:
                raise
        return self._ask(ListHandIns(**which), HandInsListed)

    @property
    def which(self) -> Which:
        """The course and the assignment that the tournament is of, as far as they are known."""
        if self.hand_ins:
            terms = self.hand_ins.assignment
            return Which(course=terms.course, assignment=terms.name)
        return Which(course=self._which.get("course", ""))

    def notes(self) -> list[str]:
        """Return what the teacher must know before play. Refuse a file that says other terms."""
        if self.hand_ins is None:
            return []
        terms = self.hand_ins.assignment
        in_file = self._file.assignment.applied_to(terms)
        if self._file.assignment.late and in_file.late != terms.late:
            raise ParlourError(
                ErrorCode.CHANGED,
                f"the file's [late] is not that of {terms.title}, where late work is: "
                f"{late_policy_text(terms)}. Set it first, with `parlour submissions terms`",
            )
        if self._file.scheme and terms.name:
            _require_same_table(self._file.terms, terms)
        notes = []
        if terms.title != self._file.terms.name:
            notes.append(f"These are the hand-ins for {terms.title}.")
        if in_file.deadline != terms.deadline:
            due = time_text(terms, terms.deadline) or "none"
            notes.append(f"The deadline that counts is the hall's, {due}, and not the file's.")
        return notes + time_notes(self.hand_ins)

    @cached_property
    def _class(self) -> ClassFound:
        return self._ask(GetClass(course=self.which.get("course", "")), ClassFound)

    def _ask(self, request: Request, reply: type[ReplyT], to: str = RUNNER) -> ReplyT:
        return with_client(self._url, lambda client: client.request(request, reply, to=to))


def _require_same_table(own: Terms, assignment: Assignment) -> None:
    """Students are marked on the game that they were set."""
    players = assignment.players or find_game(own.game).default_players
    announced = checked(replace(own, players=players, options=assignment.options))
    if (own.players, own.options) != (announced.players, announced.options):
        raise ParlourError(
            ErrorCode.CHANGED,
            f"the file's players or [options] are not those of {assignment.title}. If it is for "
            "another assignment, change its `name`. Otherwise set them first, with "
            "`parlour submissions terms`",
        )


def unentered_notes(listed: HandInsListed, tournament: Terms) -> list[str]:
    """Name the students who have a version that counts, and no place in the tournament."""
    entered = {name for entrant in tournament.entrants for name in (entrant.name, entrant.player)}
    left_out = [
        own.owner
        for own in listed.hand_ins
        if own.active and own.owner in listed.students and entered.isdisjoint((own.owner, own.team))
    ]
    if not left_out:
        return []
    count, names = plural(len(left_out), "student"), ", ".join(left_out[:10])
    return [
        f"{tournament.name} has no mark for {count} who handed in: {names}. "
        "To enter them, run its file again."
    ]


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
    if not extended:
        return []
    count, names = plural(len(extended), "student"), ", ".join(extended[:10])
    return [f"An extension is still open for {count}: {names}."]
