"""Whom a tournament's file can name on a hall. The hall is asked only what the file needs."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from parlour import ErrorCode, ParlourError
from parlour._protocol.routes import TABLES
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import Which
from parlour.messages import Reply, Request
from parlour.messages.accounts import AccountsListed, ListAccounts, Student
from parlour.messages.courses import ClassFound, GetClass
from parlour.messages.submissions import RUNNER, HandInsListed, ListHandIns
from parlour_arena.assignment_checks import file_notes, require_announced_terms, time_notes
from parlour_arena.file.tournament_file import TournamentFile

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
        require_announced_terms(self._file, self.hand_ins.assignment)
        return file_notes(self._file, self.hand_ins.assignment) + time_notes(self.hand_ins)

    @cached_property
    def _class(self) -> ClassFound:
        return self._ask(GetClass(course=self.which.get("course", "")), ClassFound)

    def _ask(self, request: Request, reply: type[ReplyT], to: str = RUNNER) -> ReplyT:
        return with_client(self._url, lambda client: client.request(request, reply, to=to))
