"""The options that choose where a tournament is played."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from parlour._remote.submitting import Which
from parlour_arena.directory import Directory
from parlour_ops.assignments import assignment_option, course_option
from parlour_ops.hall import default_url
from parlour_ops.home import Home

url_option = click.option(
    "--url", help="On the hall of this account's URL. With --stack, the default is PARLOUR_URL."
)


def directory(stack: bool, url: str | None, which: Which, workers: int = 1) -> Directory:
    """Return the places to look for tournaments. Naming a hall leaves out this machine."""
    is_on_hall = stack or url is not None or which.get("assignment")
    folder = None if is_on_hall else Home.from_environment().folder("tournaments")
    return Directory(
        lambda: url or os.environ.get("PARLOUR_URL") or default_url(), folder, which, workers
    )


def directory_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say where to look. The command gets them as one value: `arenas`."""

    @click.option("--stack", is_flag=True, help="On the running hall.")
    @url_option
    @assignment_option
    @course_option
    @wraps(command)
    def with_directory(
        stack: bool, url: str | None, assignment: str, course: str, workers: int = 1, **others: Any
    ) -> None:
        which = Which(assignment=assignment, course=course)
        command(arenas=directory(stack, url, which, workers), **others)

    return with_directory
