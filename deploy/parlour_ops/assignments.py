"""The options that choose a course and an assignment, and asking a hall about those."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import click

from parlour._remote.submitting import Which
from parlour.messages import Reply, Request
from parlour.messages.submissions import RUNNER, Assignment, AssignmentFound, GetAssignment
from parlour_ops import hall

ReplyT = TypeVar("ReplyT", bound=Reply)

course_option = click.option(
    "--course",
    envvar="PARLOUR_COURSE",
    default="",
    metavar="NAME",
    help="The course, if you are in several. Default: PARLOUR_COURSE.",
)
assignment_option = click.option(
    "--assignment", default="", metavar="NAME", help="The assignment, if there are several."
)
owner_option = click.option(
    "--student", "owner", metavar="NAME", help="As staff, whose. Default: one's own."
)


def assignment_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --assignment, --game, --course and --url. The command gets the first three as `which`."""

    @assignment_option
    @click.option("--game", default="", help="The assignment's game, if only one has that game.")
    @course_option
    @hall.url_option
    @wraps(command)
    def with_which(game: str, assignment: str, course: str, **others: Any) -> None:
        command(which=Which(game=game, assignment=assignment, course=course), **others)

    return with_which


def ask(url: str, request: Request, reply: type[ReplyT]) -> ReplyT:
    return hall.ask(url, request, reply, to=RUNNER, timeout=60)


def terms_of(url: str, which: Which) -> Assignment:
    return ask(url, GetAssignment(**which), AssignmentFound).assignment
