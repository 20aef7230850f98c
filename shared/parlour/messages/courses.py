"""The messages about courses, their students and their staff. They go to the runner.

A request's `course` may be left out if the sender has only one that is not archived.
"""

from typing import Annotated, Final, Literal, TypeAlias

import msgspec

from parlour.messages import Id, Reply, Request
from parlour.messages.accounts import Student

MAX_STUDENTS: Final = 2000

Role: TypeAlias = Literal["teacher", "assistant"]
_Section: TypeAlias = Annotated[str, msgspec.Meta(max_length=256)]


class Course(msgspec.Struct, frozen=True, kw_only=True):
    """One class in one term."""

    id: str
    name: str
    staff: dict[str, Role] = {}
    is_for_everyone: bool = False
    """True while a hall has had no class list. Every account then counts as a student."""
    shows_names: bool = False
    """True if classmates see each other's logins, and not nicknames."""
    is_archived: bool = False


class ListCourses(Request, kw_only=True):
    """Ask for the courses that one belongs to. The operator gets all."""


class AddCourse(Request, kw_only=True):
    """As the operator, make a course with no students."""

    name: Id


class ChangeCourse(Request, kw_only=True):
    """As its teacher, change a course. A field that is null stays as it is."""

    course: Id = ""
    name: Id | None = None
    shows_names: bool | None = None
    is_archived: bool | None = None


class SetStaff(Request, kw_only=True):
    """As its teacher, give an account a role in a course, or with null take it away."""

    course: Id = ""
    account: Id
    role: Role | None


class EraseCourse(Request, kw_only=True):
    """As the operator, delete a course with its assignments, hand-ins, tournaments and marks.

    The reply lists its students who are in no other course.
    """

    course: Id
    is_dry_run: bool = False
    """True to get that list and delete nothing."""


class GetClass(Request, kw_only=True):
    """As staff, ask for a course's students."""

    course: Id = ""


class ChangeClass(Request, kw_only=True):
    """As the operator, add accounts to a course. Its teacher may change those that are in it."""

    course: Id = ""
    sections: Annotated[dict[Id, _Section], msgspec.Meta(max_length=MAX_STUDENTS)] = {}
    """The accounts that join or stay, each with its section. An empty text keeps the section."""
    left: Annotated[list[Id], msgspec.Meta(max_length=MAX_STUDENTS)] = []
    """The accounts that have left. They keep their work, and get no mark."""


class CoursesListed(Reply, kw_only=True):
    """The courses that were asked for."""

    courses: list[Course]


class ClassFound(Reply, kw_only=True):
    """A course, as the request left it. Each student has their section in this course."""

    course: Course
    students: dict[str, Student] = {}
    left: dict[str, Student] = {}
    removed: list[str] = []
    """The students whose accounts were removed. A class list that has them brings them back."""
    nicknames: dict[str, str] = {}
    is_past_a_deadline: bool = False
    """True if the deadline of one of its assignments has passed."""
    has_closed_hall: bool = False
    """True if this request closed the hall to visitors."""


CourseCommand: TypeAlias = (
    ListCourses | AddCourse | ChangeCourse | SetStaff | EraseCourse | GetClass | ChangeClass
)
CourseNotice: TypeAlias = CoursesListed | ClassFound
