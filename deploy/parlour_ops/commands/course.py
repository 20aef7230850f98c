"""`parlour course`."""

from pathlib import Path

import click

from parlour import ErrorCode, ParlourError
from parlour._protocol.names import account_name
from parlour._remote.accounts import ERASURE_SECONDS, add_account
from parlour._remote.event_loop import with_client
from parlour._text import plural
from parlour.messages import Done
from parlour.messages.accounts import EraseAccount
from parlour.messages.courses import (
    AddCourse,
    ChangeClass,
    ChangeCourse,
    ClassFound,
    Course,
    CoursesListed,
    EraseCourse,
    GetClass,
    ListCourses,
    Role,
    SetStaff,
)
from parlour_course.class_lists.enrolment import Students
from parlour_course.courses.students import find_student
from parlour_ops import arguments, hall
from parlour_ops.assignments import ask, course_option
from parlour_ops.commands.account import CLOSED_NOTE
from parlour_ops.erasing import erase_from_home
from parlour_ops.files.course_export import export_course
from parlour_ops.files.outputs import confirm
from parlour_ops.home import Home
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_ops.terminal.progress import ProgressBar


@click.group()
def course() -> None:
    """Add, staff, archive and erase courses.

    A hall with one course needs none of this: `parlour account add --from` makes it.
    """


@course.command("list")
@arguments.json_option
@hall.url_option
def list_courses(as_json: bool, url: str) -> None:
    """Show one's courses with their staff."""
    courses = ask(url, ListCourses(), CoursesListed).courses
    print_json(courses) if as_json else _print_courses(*courses)


def _print_courses(*courses: Course) -> None:
    rows = (
        [
            each.name,
            "archived" if each.is_archived else "running",
            "logins" if each.shows_names or each.is_for_everyone else "nicknames",
            ", ".join(f"{name} ({role})" for name, role in each.staff.items()),
        ]
        for each in courses
    )
    print_table(["Course", "State", "Classmates see", "Staff"], rows)


@course.command()
@click.argument("name")
@hall.url_option
def add(name: str, url: str) -> None:
    """Make a course, such as the next term's."""
    made = ask(url, AddCourse(name=name), ClassFound).course
    print_line(
        f"Made {made.name}. Add its class with `parlour account add --from FILE --course NAME`."
    )


@course.command()
@click.option("--name", help="A new name for it.")
@click.option(
    "--names/--nicknames", "shows_names", default=None, help="What classmates see of each other."
)
@course_option
@hall.url_option
def change(name: str | None, shows_names: bool | None, course: str, url: str) -> None:
    """Rename a course, or choose whether classmates see each other's names."""
    order = ChangeCourse(course=course, name=name, shows_names=shows_names)
    _print_courses(ask(url, order, ClassFound).course)


@course.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Let it be changed again.")
@hall.url_option
def archive(name: str, undo: bool, url: str) -> None:
    """Make a finished course read-only. Commands then mean it only if --course names it."""
    _print_courses(ask(url, ChangeCourse(course=name, is_archived=not undo), ClassFound).course)


@course.command()
@click.argument("name")
@click.argument("role", type=click.Choice(["teacher", "assistant", "none"], case_sensitive=False))
@course_option
@hall.url_option
def staff(name: str, role: Role | str, course: str, url: str) -> None:
    """Make an account a teacher or an assistant. A new name gets an account."""
    wanted: Role | None = (
        "teacher" if role == "teacher" else None if role == "none" else "assistant"
    )
    order = SetStaff(course=course, account=account_name(name), role=wanted)
    try:
        found = ask(url, order, ClassFound)
    except ParlourError as error:
        if error.code != ErrorCode.UNKNOWN_ACCOUNT or wanted is None:
            raise
        public_url = Home.from_environment().url_for_players(url)
        print_line(with_client(url, lambda client: add_account(client, public_url, order.account)))
        found = ask(url, order, ClassFound)
    print_line(f"In {found.course.name}, the role of {order.account} is {role}.", err=True)


@course.command()
@click.argument("name")
@click.option("--section", default="", help="Their section. Default: the one that they had.")
@course_option
@hall.url_option
def join(name: str, section: str, course: str, url: str) -> None:
    """Make an account a student, bring back one who has left, or change a student's section."""
    before = ask(url, GetClass(course=course), ClassFound)
    known = Students(before.students | before.left)
    account = find_student(known, name) if known.find(name) else account_name(name)
    found = ask(
        url, ChangeClass(course=course, sections=_with(before, account, section)), ClassFound
    )
    print_line(f"{account} is a student of {found.course.name}.")
    if found.has_closed_hall:
        print_line(CLOSED_NOTE, err=True)


@course.command()
@click.argument("name")
@course_option
@hall.url_option
def leave(name: str, course: str, url: str) -> None:
    """Say that a student has left. They keep their account and their work, and get no mark."""
    before = ask(url, GetClass(course=course), ClassFound)
    account = find_student(Students(before.students | before.left), name)
    if before.course.is_for_everyone:
        ask(url, ChangeClass(course=course, sections=_with(before, account, "")), ClassFound)
    ask(url, ChangeClass(course=course, left=[account]), ClassFound)
    print_line(f"{account} has left {before.course.name}.")


def _with(before: ClassFound, account: str, section: str) -> dict[str, str]:
    """Where every account has been a student so far, they all stay students."""
    everyone = before.students if before.course.is_for_everyone else {}
    return {name: student.section for name, student in everyone.items()} | {account: section}


@course.command()
@click.argument("name")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@hall.url_option
def export(name: str, folder: Path, url: str) -> None:
    """Write all of a course to a new folder: students, hand-ins, history, marks and games."""
    if folder.exists() and any(folder.iterdir()):
        raise ParlourError(ErrorCode.BAD_FILE, f"{folder} is not empty; give a new folder")
    export_course(url, name, folder)
    print_line(f"Wrote {folder}.")


@course.command()
@click.argument("name")
@hall.url_option
def erase(name: str, url: str) -> None:
    """Delete a course for good, and the accounts of its students who are in no other course."""
    found = ask(url, GetClass(course=name), ClassFound)
    students = plural(len(found.students) + len(found.left), "student")
    if not confirm(f"Erase {found.course.name}, with the work and marks of {students}, for good?"):
        raise click.ClickException("nothing was erased")
    home, erased = Home.from_environment(), list[str]()

    def erase_students(*, is_dry_run: bool) -> None:
        accounts = ask(url, EraseCourse(course=name, is_dry_run=is_dry_run), ClassFound).students
        with ProgressBar("students") as progress:
            for done, account in enumerate(accounts):
                progress.show(found.course.name, done, len(accounts))
                erased.append(account)
                hall.ask(url, EraseAccount(name=account), Done, timeout=ERASURE_SECONDS)

    try:
        # The course goes last, so that a command which is cut short can be given again.
        erase_students(is_dry_run=True)
        erase_students(is_dry_run=False)  # whoever has joined meanwhile
        home.roster_file(found.course.id).unlink(missing_ok=True)
    finally:
        erase_from_home(home, erased)
    print_line(f"Erased {found.course.name}, and {plural(len(erased), 'account')}.")
