"""`parlour submissions`: the commands that students use too. Staff's are in `teaching`."""

from pathlib import Path
from typing import Final

import click

from parlour import ErrorCode, ParlourError
from parlour._parsing.moments import moment_text
from parlour._protocol.names import is_player
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import Which, download_zip
from parlour.messages.courses import CoursesListed, ListCourses
from parlour.messages.submissions import (
    ActivateSubmission,
    AssignmentsListed,
    GetHandIns,
    GetLadder,
    GetLog,
    HandInsFound,
    HandInsListed,
    LadderFound,
    ListAssignments,
    ListHandIns,
    ListLogs,
    LogFound,
    LogsListed,
)
from parlour_course.assignments.text import penalty_text
from parlour_ops import arguments, hall
from parlour_ops.assignments import ask, assignment_options, course_option, owner_option
from parlour_ops.commands import alike, assignment_terms, importing, teaching
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.hand_ins import print_assignments, print_class, print_versions
from parlour_ops.terminal.output import print_json, print_line, print_table


@click.group()
def submissions() -> None:
    """List and manage assignments, and the bots that are handed in for them."""


@submissions.command()
@course_option
@arguments.json_option
@hall.url_option
def assignments(course: str, as_json: bool, url: str) -> None:
    """List the assignments, each with one's own deadline and status."""
    listed = ask(url, ListAssignments(course=course), AssignmentsListed).assignments
    if as_json:
        print_json([terms for terms, _ in listed])
        return
    courses = ask(url, ListCourses(), CoursesListed).courses
    is_staff = all(
        not is_player(own.owner) or any(own.owner in each.staff for each in courses)
        for _, own in listed
    )
    print_assignments(listed, is_staff=is_staff)


@submissions.command("list")
@assignment_options
@owner_option
@arguments.json_option
def list_versions(which: Which, owner: str | None, as_json: bool, url: str) -> None:
    """Show one's own versions, or as staff how each student stands."""
    try:
        listed = None if owner else ask(url, ListHandIns(**which), HandInsListed)
    except ParlourError as error:
        if error.code != ErrorCode.FORBIDDEN:
            raise
        listed = None
    if listed:
        print_json(listed.hand_ins) if as_json else print_class(listed)
    else:
        found = ask(url, GetHandIns(owner=owner, **which), HandInsFound)
        print_json(found.hand_ins) if as_json else print_versions(found.assignment, found.hand_ins)


@submissions.command()
@click.argument("version", type=click.IntRange(1, 10**6), required=False)
@assignment_options
@owner_option
@click.option("--out", type=outputs.FILE, help="Default: GAME-VERSION.zip.")
def download(
    version: int | None, which: Which, owner: str | None, out: Path | None, url: str
) -> None:
    """Save a version as a zip, by default the active one."""
    found = ask(url, GetHandIns(owner=owner, **which), HandInsFound)
    own = found.hand_ins
    number = version or own.active or len(own.versions) or 1
    data = with_client(url, lambda client: download_zip(client, which, number, owner))
    out = out or Path(f"{own.game}-{number}.zip")
    subject = f"{own.team or own.owner}, {found.assignment.title}"
    outputs.require_writable({Output.HAND_IN: out}, subject=subject)
    outputs.write(out, Output.HAND_IN, data, subject)
    print_line(f"Wrote {out}.", err=True)


@submissions.command()
@click.argument("version", type=click.IntRange(1, 10**6))
@assignment_options
@owner_option
def activate(version: int, which: Which, owner: str | None, url: str) -> None:
    """Choose the version that counts."""
    order = ActivateSubmission(version=version, owner=owner, **which)
    found = ask(url, order, HandInsFound)
    print_line(f"Version {version} is active.")
    if penalty := found.hand_ins.penalty:
        print_line(f"It is late, which costs {penalty_text(found.assignment, penalty)}.")


@submissions.command()
@click.argument("game_id", metavar="[ID]", required=False)
@owner_option
@hall.url_option
def log(game_id: str | None, owner: str | None, url: str) -> None:
    """List the latest games and faults, or print what the bot printed in one.

    ID is a game's, or that of a version's trial, which `submissions list` gives.
    """
    if game_id:
        found = ask(url, GetLog(game_id=game_id.strip().lower(), owner=owner), LogFound)
        for line in found.text.splitlines():
            print_line(line)
        if not found.text:
            print_line("The bot printed nothing.", err=True)
        return
    rows = [
        [game.game_id, game.game, game.version, moment_text(game.ended), game.fault or ""]
        for game in ask(url, ListLogs(owner=owner), LogsListed).games
    ]
    if rows:
        print_table(["Id", "Game", "Version>", "Ended", "Fault"], rows)
    else:
        print_line("No game has a log yet. `parlour submissions list` names the trials' logs.")


@submissions.command()
@assignment_options
@arguments.json_option
def ladder(which: Which, as_json: bool, url: str) -> None:
    """Show the ratings of the active versions."""
    ratings = ask(url, GetLadder(**which), LadderFound).ratings
    if as_json:
        print_json(ratings)
        return
    rows = [
        [name, skill.version, f"{skill.rating:.1f}", f"{skill.uncertainty:.1f}", skill.games]
        for name, skill in ratings.items()
    ]
    print_table(["Entrant", "Version>", "Rating>", "Uncertainty>", "Games>"], rows)


_OTHERS: Final = assignment_terms.terms, assignment_terms.remove, importing.import_all, alike.alike
for command in (*teaching.COMMANDS, *_OTHERS):
    submissions.add_command(command)
