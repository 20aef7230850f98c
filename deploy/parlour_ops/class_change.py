"""What a class list changes in a course: who gets an account, who joins, and who leaves."""

from pathlib import Path
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour._text import plural
from parlour.messages.accounts import AccountsListed, Student
from parlour.messages.courses import ChangeClass, ClassFound, GetClass
from parlour_course.class_lists.enrolment import enrol
from parlour_course.class_lists.roster import Roster
from parlour_course.courses.turnover import turnover
from parlour_ops.assignments import ask
from parlour_ops.home import Home

MAX_NAMED: Final = 50


class ClassChange:
    """Making it changes nothing. Add the new accounts, and then call `carry_out`."""

    def __init__(
        self,
        url: str,
        course: str,
        roster: Roster,
        hall: AccountsListed,
        with_pseudonyms: bool,
        is_whole: bool | None,
    ) -> None:
        self._url, self._roster = url, roster
        self._before = before = ask(url, GetClass(course=course), ClassFound)
        if before.course.is_archived:
            message = f"{before.course.name} is archived; `parlour course add` makes a new course"
            raise ParlourError(ErrorCode.ARCHIVED, message)
        accounts = hall.removed | {name: hall.students.get(name, Student()) for name in hall.names}
        # A name alone is no proof that somebody is a student of another course.
        plain = (name for name in hall.names if name not in hall.students)
        classmates = {*before.students, *before.left, *before.removed, *plain}
        staff = before.course.staff.keys()
        found = enrol(roster, accounts, classmates - staff, with_pseudonyms=with_pseudonyms)
        self._staff = [entry.account for entry in found if entry.account in staff]
        self.enrolments = [
            entry._replace(is_new=entry.is_new or entry.account in hall.removed)
            for entry in found
            if entry.account not in staff
        ]
        listed = {entry.account: entry.student for entry in self.enrolments}
        self._turnover = turnover(before, listed, is_whole)

    def notes(self, *, is_dry_run: bool) -> list[str]:
        joined, left, unlisted = self._turnover
        joins, leaves = ("Would join", "Would leave") if is_dry_run else ("Joined", "Left")
        stayed, before = len(self.enrolments) - len(joined), self._before
        if before.course.is_for_everyone or not before.students:  # the first list needs no names
            joined = [plural(len(joined), "student")]
        lists = {
            f"{joins} the course {before.course.name}": joined,
            f"{leaves}, keeping their work and getting no mark": left,
            "Not on this list, and still in the course (--whole takes them out)": unlisted,
            "Staff, and so not students": self._staff,
        }
        notes = [f"{title}: {_some(names)}." for title, names in lists.items() if names]
        if stayed:
            notes.append(f"In the course already: {plural(stayed, 'student')}.")
        return notes

    def carry_out(self, path: Path, encoding: str | None) -> bool:
        """Return whether this has closed the hall to visitors."""
        course, (_, left, unlisted) = self._before.course, self._turnover
        sections = {entry.account: entry.student.section for entry in self.enrolments}
        found = ask(
            self._url, ChangeClass(course=course.name, sections=sections, left=left), ClassFound
        )
        # A few late students, or one section of several, do not replace the class's gradebook.
        home = Home.from_environment()
        if self._roster.is_gradebook and not unlisted:
            home.write(home.roster_file(course.id), f"{path.resolve()}\n{encoding or ''}")
        return found.has_closed_hall


def _some(names: list[str]) -> str:
    more = f", and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more
