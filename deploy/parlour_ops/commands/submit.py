"""`parlour submit`."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

import click
import msgspec

from parlour import ErrorCode, ParlourError
from parlour._bots.clutter import left_out_text
from parlour._bots.lacks import lacks_of
from parlour._bots.reading import read_bot_files
from parlour._bots.sandbox.limits import Limits
from parlour._parsing.moments import parse_moment
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import Details, Which, await_trial, submit_files
from parlour.messages.submissions import MAX_FILES, MAX_UNPACKED_BYTES
from parlour_ops import arguments
from parlour_ops.assignments import assignment_options, owner_option, terms_of
from parlour_ops.files.outputs import confirm
from parlour_ops.terminal.hand_ins import place_text, verdict_text
from parlour_ops.terminal.output import print_json, print_line


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@assignment_options
@click.option("--late", is_flag=True, help="Accept a penalty for being late, without being asked.")
@owner_option
@click.option(
    "--at", metavar="WHEN", help="As staff, when the student handed it in. Default: on time."
)
@arguments.json_option
def submit(
    path: Path, which: Which, late: bool, owner: str | None, at: str | None, as_json: bool, url: str
) -> None:
    """Hand in a bot: a file, a folder or a zip. The hall builds it and tries it in every seat."""
    if owner is None and at:
        raise click.UsageError("--at goes with --student")
    files, clutter = read_bot_files(path, MAX_UNPACKED_BYTES, MAX_FILES)
    if left_out := left_out_text(clutter):
        print_line(left_out, err=True)
    time = parse_moment(at, zone=terms_of(url, which).timezone) if at else None

    def send(accepts_penalty: bool) -> int:
        details = Details(
            owner=owner, time=time, accepts_penalty=accepts_penalty, left_out=left_out
        )
        return with_client(url, lambda client: submit_files(client, which, files, details))

    try:
        version = send(late)
    except ParlourError as error:
        if error.code != ErrorCode.LATE:
            raise
        if not confirm(f"This is late: {error.message}. Hand it in?"):
            raise click.ClickException(
                "nothing was handed in; --late accepts the penalty"
            ) from None
        version = send(True)
    # Only the runner knows the terms, so asking before the hand-in could make it late.
    with suppress(ParlourError):  # the trial's verdict will give the reason
        for lack in lacks_of(path, msgspec.convert(terms_of(url, which).limits, Limits)):
            print_line(lack.text, err=True)
    places = [0]

    def on_wait(ahead: int) -> None:
        if ahead not in (0, places[-1]):
            print_line(f"Version {version} is handed in. {place_text(ahead)}", err=True)
        places.append(ahead)

    found = with_client(url, lambda client: await_trial(client, which, version, owner, on_wait))
    submission = found.hand_ins.versions[version - 1]
    if as_json:
        print_json(submission)
    else:
        print_line(verdict_text(found.assignment, found.hand_ins, submission))
    if submission.state == "failed":
        whose = f" --student {shlex.quote(owner)}" if owner else ""
        command = f"parlour submissions log {found.hand_ins.trial_log}{version}{whose}"
        print_line(f"`{command}` shows all that the trial printed.", err=True)
        sys.exit(1)
