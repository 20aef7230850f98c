"""`parlour account`."""

import csv
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Final

import click
from msgspec.structs import replace
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import new_password
from parlour._protocol.names import account_name, is_player
from parlour._remote.accounts import ERASURE_SECONDS, add_account, url_to_paste
from parlour._remote.event_loop import with_client
from parlour._system.batches import in_batches
from parlour._text import plural
from parlour._text.spreadsheet import as_text
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import (
    AccountsListed,
    EraseAccount,
    ListAccounts,
    RemoveAccount,
    ResumeAccount,
    SetPassword,
    SetStudent,
    Student,
)
from parlour.messages.courses import ClassFound, GetClass
from parlour_course.class_lists.enrolment import Enrolment, Students
from parlour_course.class_lists.roster import read_roster
from parlour_ops import hall
from parlour_ops.assignments import ask, course_option
from parlour_ops.class_change import ClassChange
from parlour_ops.erasing import erase_from_home
from parlour_ops.files.outputs import confirm
from parlour_ops.home import Home
from parlour_ops.terminal.output import print_line, print_table

CLOSED_NOTE: Final = (
    "The hall is now closed to visitors, since it has a class on it. "
    "`parlour privacy --visitors open` opens it."
)

_HEADINGS: Final = ("Name", "Password", "URL")
_FILE: Final = click.Path(dir_okay=False, path_type=Path)


@click.group()
def account() -> None:
    """Add, list and remove players' accounts."""


@account.command()
@click.argument("names", nargs=-1)
@click.option(
    "--from", "roster", type=_FILE, help="A class list: CSV, .xlsx, or a name on each line."
)
@click.option("--column", metavar="HEADING", help="The roster's column of names, if it is unusual.")
@click.option(
    "--encoding",
    help="The class list's encoding, such as windows-1250. Default: Unicode or Windows-1252.",
)
@click.option("--out", type=_FILE, help="Write the credentials to this CSV file, or add to it.")
@click.option("--pseudonyms", is_flag=True, help="Give the students made-up logins.")
@click.option(
    "--whole/--partial",
    "is_whole",
    default=None,
    help="Whether those that it lacks have left. Default: if it has half of their section.",
)
@click.option("--dry-run", is_flag=True, help="Only show who would join and who would leave.")
@course_option
@hall.url_option
def add(
    names: tuple[str, ...],
    roster: Path | None,
    column: str | None,
    encoding: str | None,
    out: Path | None,
    pseudonyms: bool,
    is_whole: bool | None,
    dry_run: bool,
    course: str,
    url: str,
) -> None:
    """Make accounts, and print for each the URL to connect with.

    A class list's students also join the course. For a list it prints CSV, and passes over the
    students who have an account already.
    """
    if bool(names) == bool(roster):
        raise click.UsageError("give either names or --from FILE")
    if pseudonyms and not roster:
        raise click.UsageError("--pseudonyms goes with --from FILE")
    class_list = read_roster(roster, column, encoding) if roster else None
    for note in (*class_list.encoding_notes, *class_list.notes) if class_list else ():
        print_line(note, err=True)
    listed = hall.ask(url, ListAccounts(), AccountsListed)
    change = class_list and ClassChange(url, course, class_list, listed, pseudonyms, is_whole)
    wanted = change.enrolments if change else _named(names, listed.names)
    for note in change.notes(is_dry_run=dry_run) if change else ():
        print_line(note, err=True)
    if dry_run:
        new = {entry.account: entry.student for entry in wanted if entry.is_new}
        _print_students(new) if new else print_line("Nobody would get a new account.")
        return
    with _open_credentials(out) if out else click.open_file("-", "w", "utf-8") as file:
        is_new_file = not (out and file.tell())
        _add_all(
            url, wanted, listed.students, file, as_csv=bool(roster or out), is_new_file=is_new_file
        )
    if change and roster and change.carry_out(roster, encoding):
        print_line(CLOSED_NOTE, err=True)
    if names and listed.students:
        print_line("This is no student's account, until `parlour course join` says so.", err=True)
    if out:
        count = plural(sum(entry.is_new for entry in wanted), "account")
        print_line(f"Wrote the credentials of {count} to {out}.")


def _named(names: tuple[str, ...], accounts: Collection[str]) -> list[Enrolment]:
    taken, wanted = {name.casefold() for name in accounts}, list(map(account_name, names))
    for name in wanted:
        if name.casefold() in taken:
            raise ParlourError(
                ErrorCode.NAME_TAKEN, f"the name '{name}' is taken; nothing was added"
            )
        taken.add(name.casefold())
    return [Enrolment(name, Student(), True) for name in wanted]


def _add_all(
    url: str,
    wanted: list[Enrolment],
    accounts: Mapping[str, Student],
    file: IO[str],
    *,
    as_csv: bool,
    is_new_file: bool,
) -> None:
    public_url = Home.from_environment().url_for_players(url)
    sheet = csv.writer(file, lineterminator="\n")
    # A teacher's mail merge needs the students' details, if the class list has any.
    has_details = any(
        student.id or student.email or student.name not in ("", name) for name, student, _ in wanted
    )
    if as_csv and is_new_file:
        sheet.writerow([*_HEADINGS, "Student", "Id", "Email"] if has_details else _HEADINGS)

    async def add_one(client: Client, entry: Enrolment) -> None:
        name, student, is_new_account = entry
        if not is_new_account:
            if student != accounts.get(name, Student()):
                await client.request(SetStudent(name=name, student=student), Done, timeout=120)
            return
        details = None if student == Student() else student
        account_url = await add_account(client, public_url, name, student=details)
        who = [student.name, student.id, student.email] if has_details else []
        if as_csv:
            sheet.writerow([name, URL(account_url).password, account_url, *map(as_text, who)])
        else:
            print(account_url, file=file)
        file.flush()

    with_client(url, lambda client: in_batches(partial(add_one, client), wanted))


def _open_credentials(path: Path) -> IO[str]:
    """Open a new file of credentials, or one that this command wrote. Refuse any other file.

    The file starts with a byte order mark, without which Excel garbles accents.
    """
    headings = ",".join(_HEADINGS).encode("utf-8-sig")
    is_ours = path.is_file() and path.read_bytes().startswith(headings)
    if path.exists() and not is_ours:
        message = f"{path} exists, and is not a file of credentials; give another name"
        raise ParlourError(ErrorCode.BAD_FILE, message)
    path.touch(mode=0o600)
    return path.open("a", encoding="utf-8-sig")


def _print_students(students: Mapping[str, Student], nicknames: Mapping[str, str] = {}) -> None:
    rows = (
        [name, who.name, who.id, who.email, who.section, nicknames.get(name, "")]
        for name, who in students.items()
    )
    print_table(["Account", "Student", "Id", "Email", "Section", "Nickname"], rows)


@account.command("list")
@click.option("--students", is_flag=True, help="With each one's name, id, address and section.")
@course_option
@hall.url_option
def list_accounts(students: bool, course: str, url: str) -> None:
    """Print the name of every account, or a course's students."""
    if students:
        found = ask(url, GetClass(course=course), ClassFound)
        _print_students(found.students, found.nicknames)
        if found.left:
            print_line(f"Left: {', '.join(found.left)}")
        return
    listed = hall.ask(url, ListAccounts(), AccountsListed)
    for name in listed.names:
        print_line(f"{name} (suspended)" if name in listed.suspended else name)


@account.command()
@click.argument("name")
@hall.url_option
def reset(name: str, url: str) -> None:
    """Give an account a new password, and print its URL. The old one stops working at once."""
    name, password = _find(url, name), new_password()
    hall.ask(url, SetPassword(name=name, password=password), Done)
    print_line(url_to_paste(Home.from_environment().url_for_players(url), name, password))


@account.command()
@click.argument("name")
@click.argument("correct_name")
@hall.url_option
def correct(name: str, correct_name: str, url: str) -> None:
    """Correct a student's name. Their login stays, and a later class list does not undo this."""
    name = _find(url, name)
    old = hall.ask(url, ListAccounts(), AccountsListed).students.get(name, Student())
    new = replace(old, name=" ".join(correct_name.split()), listed_name=old.listed_name or old.name)
    hall.ask(url, SetStudent(name=name, student=new), Done)
    print_line(f"The student of the account {name} is called {new.name}.")


@account.command("password")
@click.option("--choose", is_flag=True, help="Type the new one, instead of being given one.")
@hall.url_option
def change_password(choose: bool, url: str) -> None:
    """Change one's own password, and print the new URL. The old one is disconnected."""
    name = URL(url).user or ""
    if not is_player(name):
        raise click.UsageError("give an account's --url; an operator has `account reset NAME`")
    if choose:
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = new_password()
    if not 16 <= len(password) <= 128:
        raise click.UsageError("a password has 16 to 128 characters")
    hall.ask(url, SetPassword(name=name, password=password), Done)
    if hall.saved_url() == url:
        Home.from_environment().write(hall.login_file(), url_to_paste(url, name, password))
    print_line(url_to_paste(url, name, password))


@account.command()
@click.argument("name")
@hall.url_option
def erase(name: str, url: str) -> None:
    """Remove a person's name, details, hand-ins and logs from the hall. It cannot be undone."""
    name = _find(url, name)
    if not confirm(f"Erase {name}, with their details, hand-ins and logs, for good?"):
        raise click.ClickException("nothing was erased")
    hall.ask(url, EraseAccount(name=name), Done, timeout=ERASURE_SECONDS)
    erase_from_home(Home.from_environment(), [name])
    print_line(f"Erased {name}. Their games stand under another name.")


def _find(url: str, typed: str) -> str:
    """Return the name of the account that has this name, or this student's name, id or email."""
    listed = hall.ask(url, ListAccounts(), AccountsListed)
    everyone = listed.removed | {
        name: listed.students.get(name, Student()) for name in listed.names
    }
    found = Students(everyone).find(typed)
    if len(found) > 1:
        raise ParlourError(ErrorCode.AMBIGUOUS, f"that may be {' or '.join(found[:5])}")
    return found[0] if found else account_name(typed)


@account.command()
@click.argument("name")
@hall.url_option
def resume(name: str, url: str) -> None:
    """Let an account that was suspended for flooding connect again."""
    name = _find(url, name)
    hall.ask(url, ResumeAccount(name=name), Done)
    print_line(f"Resumed {name}.")


@account.command()
@click.argument("names", nargs=-1, required=True)
@hall.url_option
def remove(names: tuple[str, ...], url: str) -> None:
    """Delete accounts, which disconnects them."""
    for name in [_find(url, typed) for typed in names]:
        hall.ask(url, RemoveAccount(name=name), Done)
        print_line(f"Removed {name}.")
