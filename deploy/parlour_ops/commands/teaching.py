"""The commands of `parlour submissions` that are for a course's staff."""

from collections import defaultdict
from math import isfinite
from pathlib import Path
from typing import Final

import click

from parlour._parsing.moments import parse_moment
from parlour._protocol.names import OPERATOR
from parlour._remote.submitting import Which
from parlour.messages import Done
from parlour.messages.courses import ClassFound, GetClass
from parlour.messages.submissions import (
    ExtendDeadline,
    GetHistory,
    HandInsFound,
    HandInsListed,
    HistoryFound,
    ListHandIns,
    Override,
    OverrideMark,
    SetHandInTime,
    SetTeams,
    WithdrawVersion,
)
from parlour_arena.file.assignment_keys import with_deadline
from parlour_course.assignments.text import time_text
from parlour_course.class_lists.enrolment import Students
from parlour_course.class_lists.teams import read_teams
from parlour_ops import arguments
from parlour_ops.assignments import ask, assignment_options, owner_option, terms_of
from parlour_ops.terminal.hand_ins import status_text
from parlour_ops.terminal.output import print_json, print_line, print_table


@click.command()
@click.argument("name")
@click.argument("when")
@assignment_options
def extend(name: str, when: str, which: Which, url: str) -> None:
    """Give a student or a team more time, or with `none` take that back."""
    known = terms_of(url, which)
    wanted = with_deadline(known, when).deadline
    own = ask(url, ExtendDeadline(owner=name, deadline=wanted, **which), HandInsFound).hand_ins
    who = f"the team {own.team}" if own.team else own.owner
    print_line(f"The deadline for {who} is {time_text(known, own.deadline) or 'not set'}.")
    if wanted and own.deadline != wanted:
        print_line(f"The extension to {time_text(known, wanted)} is kept, but never shortens that.")
    elif not wanted and own.deadline != known.deadline:
        print_line("That is a teammate's extension. Name the team to take back all of theirs.")
    _note_namesakes(url, which, name, own.owner)


@click.command("time")
@click.argument("name")
@click.argument("version", type=click.IntRange(1, 10**6))
@click.argument("when")
@assignment_options
def set_time(name: str, version: int, when: str, which: Which, url: str) -> None:
    """Say when a student handed in a version, or with `on-time` that it is not late."""
    is_on_time = when.strip().lower().replace(" ", "-") == "on-time"
    time = None if is_on_time else parse_moment(when, zone=terms_of(url, which).timezone)
    order = SetHandInTime(owner=name, version=version, time=time, **which)
    own = ask(url, order, HandInsFound).hand_ins
    print_line(f"{own.team or own.owner}: {status_text(own)}.")
    _note_namesakes(url, which, name, own.owner)


@click.command()
@click.argument("name")
@click.argument("version", type=click.IntRange(1, 10**6))
@click.option("--undo", is_flag=True, help="Let the version count again.")
@assignment_options
def withdraw(name: str, version: int, undo: bool, which: Which, url: str) -> None:
    """Say that a version never counts, such as one that went to the wrong student."""
    order = WithdrawVersion(owner=name, version=version, is_withdrawn=not undo, **which)
    own = ask(url, order, HandInsFound).hand_ins
    print_line(f"{own.team or own.owner}: {status_text(own)}.")
    _note_namesakes(url, which, name, own.owner)


def _note_namesakes(url: str, which: Which, typed: str, account: str) -> None:
    """A name that two students share is also the login of one of them, who is the one meant."""
    listed = ask(url, GetClass(course=terms_of(url, which).course), ClassFound).students
    named = Students(listed).named(typed)
    if account in named and (others := [other for other in named if other != account]):
        student = listed[account]
        who = student.id or student.email or student.username or student.platform_id
        print_line(f"That is {account} ({who}), and not {' or '.join(others)}.", err=True)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("mark")
@click.option("--reason", default="", help="Why. The student is shown it.")
@click.option("--bonus", is_flag=True, help="Allow a mark above the scheme's greatest.")
@assignment_options
def override(name: str, mark: str, reason: str, bonus: bool, which: Which, url: str) -> None:
    """Set the mark of a student or a team. MARK is a number, `excused`, or `none` to undo this."""
    typed, wanted = mark.strip().lower(), None
    if typed != "none":
        if not reason.strip():
            raise click.UsageError("say why, with --reason")
        wanted = Override(
            mark=None if typed in ("excused", "ex") else _number(typed), reason=reason
        )
    order = OverrideMark(owner=name, override=wanted, is_bonus=bonus, **which)
    own = ask(url, order, HandInsFound).hand_ins
    print_line(
        f"{name if name.casefold() == own.team.casefold() else own.owner}: {status_text(own)}."
    )
    print_line("The student sees this when the marks are next published.")
    _note_namesakes(url, which, name, own.owner)


def _number(typed: str) -> float:
    try:
        if isfinite(number := float(typed.replace(",", "."))):
            return number
    except ValueError:
        pass
    raise click.UsageError("a mark is a number, excused or none")


@click.command()
@click.argument("team", required=False)
@click.argument("members", metavar="[STUDENT]...", nargs=-1)
@click.option("--from", "path", type=arguments.EXISTING_FILE, help="Take all teams from this list.")
@click.option("--column", metavar="HEADING", help="The list's column of teams.")
@click.option("--encoding", help="The list's, if it is neither Unicode nor Windows-1252.")
@click.option("--end", is_flag=True, help="End the team. Each member keeps what they handed in.")
@assignment_options
def teams(
    team: str | None,
    members: tuple[str, ...],
    path: Path | None,
    column: str | None,
    encoding: str | None,
    end: bool,
    which: Which,
    url: str,
) -> None:
    """Show an assignment's teams, or set one, or take them all from a class list."""
    if (team and path) or bool(team) != (bool(members) != end):
        raise click.UsageError("give a team with its students or with --end, or give --from FILE")
    if team:
        ask(url, SetTeams(teams={team: list(members)}, **which), Done)
    elif path:
        found = ask(url, GetClass(course=terms_of(url, which).course), ClassFound)
        listed, notes = read_teams(path, found.students | found.left, column, encoding)
        for note in notes:
            print_line(note, err=True)
        ask(url, SetTeams(teams=listed, replaces_all=True, **which), Done)
    everyone, by_team = ask(url, ListHandIns(**which), HandInsListed), defaultdict(list)
    for own in everyone.hand_ins:
        if own.team or own.owner in everyone.students:
            by_team[own.team].append(own.owner)
    alone = by_team.pop("", [])
    print_table(["Team", "Members"], ([name, ", ".join(by_team[name])] for name in sorted(by_team)))
    if alone and by_team:
        print_line(f"In no team: {', '.join(alone)}")


@click.command()
@assignment_options
@owner_option
@arguments.json_option
def history(which: Which, owner: str | None, as_json: bool, url: str) -> None:
    """Show each change of a deadline, a version or a mark, with who made it and when."""
    known = terms_of(url, which)
    entries = ask(url, GetHistory(owner=owner, **which), HistoryFound).entries
    if as_json:
        print_json(entries)
        return
    rows = (
        [
            time_text(known, each.time),
            each.by.replace(OPERATOR, "the operator"),
            each.student,
            each.text,
        ]
        for each in entries
    )
    print_table(["When", "Who", "For", "What"], rows)


COMMANDS: Final = (extend, set_time, withdraw, override, teams, history)
