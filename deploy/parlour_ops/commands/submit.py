"""`parlour submit`."""

import sys
from pathlib import Path

import click

from parlour._bots.source import read_files
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import await_trial, submit_files
from parlour.client import Client
from parlour.messages.submissions import HandIns, Submission
from parlour_ops import arguments, hall
from parlour_ops.terminal.output import print_json, print_line

game_option = click.option("--game", required=True, help="The game that the bot plays.")
owner_option = click.option(
    "--student", "owner", metavar="NAME", help="As the operator, whose. Default: one's own."
)


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@game_option
@owner_option
@arguments.json_option
@hall.url_option
def submit(path: Path, game: str, owner: str | None, as_json: bool, url: str) -> None:
    """Hand in a bot: a file, a folder or a zip. The hall builds it and tries it in every seat."""
    files = read_files(path)

    async def hand_in(client: Client) -> tuple[HandIns, Submission]:
        version = await submit_files(client, game, files, owner)
        found = await await_trial(client, game, version, owner)
        return found, found.versions[version - 1]

    hand_ins, submission = with_client(url, hand_in)
    if as_json:
        print_json(submission)
    else:
        print_line(verdict_text(hand_ins, submission))
    if submission.state == "failed":
        sys.exit(1)


def verdict_text(hand_ins: HandIns, submission: Submission) -> str:
    name = f"Version {submission.version} ({submission.digest[:12]})"
    if submission.state == "accepted":
        return f"{name} is accepted, and active: {submission.verdict}."
    kept = f"Version {hand_ins.active} stays active." if hand_ins.active else "None is active."
    outcome = "could not be tried" if submission.is_halls_fault else "failed"
    return f"{name} {outcome}: {submission.verdict.rstrip('.')}. {kept}"
