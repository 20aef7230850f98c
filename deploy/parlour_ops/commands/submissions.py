"""`parlour submissions`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec
from msgspec.structs import replace
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._bots.files import digest
from parlour._parsing.moments import moment_text, parse_moment
from parlour._protocol.names import OPERATOR
from parlour._remote.accounts import students_of
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import await_trial, download_zip, submit_files
from parlour.client import Client
from parlour.messages import Reply, Request
from parlour.messages.accounts import AccountsListed, ListAccounts
from parlour.messages.submissions import (
    RUNNER,
    ActivateSubmission,
    Assignment,
    AssignmentFound,
    ExtendDeadline,
    GetAssignment,
    GetHandIns,
    GetLadder,
    GetLog,
    HandIns,
    HandInsFound,
    HandInsListed,
    LadderFound,
    ListHandIns,
    ListLogs,
    LogFound,
    LogsListed,
    SetAssignment,
    Submission,
)
from parlour_arena.file.tournament_file import TournamentFile
from parlour_course.platforms.downloads import read_download
from parlour_ops import arguments, hall
from parlour_ops.commands.submit import game_option, owner_option, verdict_text
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.output import print_json, print_line, print_table

ReplyT = TypeVar("ReplyT", bound=Reply)


def _ask(url: str, request: Request, reply: type[ReplyT]) -> ReplyT:
    return hall.ask(url, request, reply, to=RUNNER)


def _deadline(typed: str) -> datetime | None:
    return None if typed.strip().lower() == "none" else parse_moment(typed)


@click.group()
def submissions() -> None:
    """List and manage the bots that are handed in."""


@submissions.command("list")
@game_option
@owner_option
@arguments.json_option
@hall.url_option
def list_versions(game: str, owner: str | None, as_json: bool, url: str) -> None:
    """Show one's own versions, or as the operator who has handed in."""
    if owner is None and URL(url).user == OPERATOR:
        students = students_of(hall.ask(url, ListAccounts(), AccountsListed))
        listed = _ask(url, ListHandIns(game=game), HandInsListed).hand_ins
        everyone = [own for own in listed if own.owner in students or own.versions]
        print_json(everyone) if as_json else _print_everyone(everyone)
        return
    own = _ask(url, GetHandIns(game=game, owner=owner), HandInsFound).hand_ins
    if as_json:
        print_json(own)
        return
    rows = []
    for submission in own.versions:
        state = "active" if submission.version == own.active else _state(submission)
        when, short_hash = moment_text(submission.submitted), submission.digest[:12]
        rows.append([submission.version, when, short_hash, state, submission.verdict])
    print_table(["Version>", "Handed in", "Hash", "State", "Verdict"], rows)
    if own.deadline:
        print_line(f"The deadline is {moment_text(own.deadline)}.")


def _print_everyone(everyone: list[HandIns]) -> None:
    rows = []
    for own in everyone:
        latest: list[object] = ["", "none", ""]
        if own.versions:
            last = own.versions[-1]
            latest = [last.version, _state(last), moment_text(last.submitted)]
        rows.append([own.owner, own.active or "", *latest, moment_text(own.deadline)])
    print_table(["Account", "Active>", "Latest>", "State", "Handed in", "Deadline"], rows)


@submissions.command()
@click.argument("version", type=click.IntRange(1, 10**6), required=False)
@game_option
@owner_option
@click.option("--out", type=outputs.FILE, help="Default: GAME-VERSION.zip.")
@hall.url_option
def download(version: int | None, game: str, owner: str | None, out: Path | None, url: str) -> None:
    """Save a version as a zip, by default the active one."""
    own = _ask(url, GetHandIns(game=game, owner=owner), HandInsFound).hand_ins
    number = version or own.active or len(own.versions) or 1
    data = with_client(url, lambda client: download_zip(client, game, number, owner))
    out = out or Path(f"{own.game}-{number}.zip")
    outputs.require_writable({Output.HAND_IN: out})
    outputs.write(out, Output.HAND_IN, data)
    print_line(f"Wrote {out}.", err=True)


@submissions.command()
@click.argument("version", type=click.IntRange(1, 10**6))
@game_option
@owner_option
@hall.url_option
def activate(version: int, game: str, owner: str | None, url: str) -> None:
    """Choose the version that plays."""
    _ask(url, ActivateSubmission(game=game, version=version, owner=owner), HandInsFound)
    print_line(f"Version {version} is active.")


@submissions.command()
@click.argument("game_id", metavar="[ID]", required=False)
@owner_option
@hall.url_option
def log(game_id: str | None, owner: str | None, url: str) -> None:
    """List the latest games and faults, or print what the bot printed in one.

    ID is a game's, or trial-GAME-VERSION for a version's build and trial.
    """
    if game_id:
        found = _ask(url, GetLog(game_id=game_id.strip().lower(), owner=owner), LogFound)
        for line in found.text.splitlines():
            print_line(line)
        return
    rows = [
        [game.game_id, game.game, game.version, moment_text(game.ended), game.fault or ""]
        for game in _ask(url, ListLogs(owner=owner), LogsListed).games
    ]
    print_table(["Id", "Game", "Version>", "Ended", "Fault"], rows)


@submissions.command()
@game_option
@arguments.json_option
@hall.url_option
def ladder(game: str, as_json: bool, url: str) -> None:
    """Show the ratings of the active versions."""
    ratings = _ask(url, GetLadder(game=game), LadderFound).ratings
    if as_json:
        print_json(ratings)
        return
    rows = [
        [name, skill.version, f"{skill.rating:.1f}", f"{skill.uncertainty:.1f}", skill.games]
        for name, skill in ratings.items()
    ]
    print_table(["Account", "Version>", "Rating>", "Uncertainty>", "Games>"], rows)


@submissions.command()
@click.argument("file", metavar="[FILE.toml]", required=False, type=arguments.FILE)
@click.option("--game", help="Unless FILE names it.")
@click.option("--deadline", metavar="WHEN", help='Such as "2027-03-19 17:00", or none.')
@click.option("--packages", metavar="A,B", help="The Python packages that bots may import.")
@click.option("--ladder/--no-ladder", "has_ladder", default=None, help="Keep them playing.")
@hall.url_option
def terms(
    file: Path | None,
    game: str | None,
    deadline: str | None,
    packages: str | None,
    has_ladder: bool | None,
    url: str,
) -> None:
    """Show the terms for hand-ins, or as the operator change them.

    A tournament's file gives the options, the clock and the limits of trials and of the ladder.
    """
    changes: dict[str, Any] = {}
    if file:
        read = TournamentFile.read(file, with_entrants=False)
        game, changes["limits"] = read.terms.game, msgspec.to_builtins(read.limits)
        changes |= {key: getattr(read.terms, key) for key in ("players", "options", "time")}
    if game is None:
        raise click.UsageError("give a tournament's file, or --game")
    assignment = _ask(url, GetAssignment(game=game), AssignmentFound).assignment
    if deadline is not None:
        changes["deadline"] = _deadline(deadline)
    if packages is not None:
        names = packages.lower().replace(",", " ").replace(";", " ").split()
        changes["limits"] = changes.get("limits", assignment.limits) | {"packages": names}
    if has_ladder is not None:
        changes["ladder"] = has_ladder
    if changes:
        order = SetAssignment(assignment=replace(assignment, **changes))
        assignment = _ask(url, order, AssignmentFound).assignment
    _print_terms(assignment)


def _print_terms(assignment: Assignment) -> None:
    options = "".join(f", {key}={value}" for key, value in assignment.options.items())
    clock = assignment.time
    print_line(f"Game: {assignment.game}{options}")
    print_line(f"Clock: {clock.move:g} s a move, and a bank of {clock.bank:g} s")
    print_line(f"Deadline: {moment_text(assignment.deadline) or 'none'}")
    print_line(f"Packages: {', '.join(assignment.limits.get('packages', ['numpy'])) or 'none'}")
    print_line(f"Ladder: {'on' if assignment.ladder else 'off'}")


@submissions.command()
@click.argument("name")
@click.argument("when")
@game_option
@hall.url_option
def extend(name: str, when: str, game: str, url: str) -> None:
    """Give one student a deadline of their own, or with `none` take it back."""
    order = ExtendDeadline(game=game, owner=name, deadline=_deadline(when))
    own = _ask(url, order, HandInsFound).hand_ins
    print_line(f"The deadline for {own.owner} is {moment_text(own.deadline) or 'not set'}.")


@submissions.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@game_option
@click.option("--dry-run", is_flag=True, help="Only show who would hand in what.")
@hall.url_option
def import_all(path: Path, game: str, dry_run: bool, url: str) -> None:
    """Take in a download from Moodle, Canvas or Blackboard, or a folder of GitHub clones.

    It exits with 1 if anything matched no student.
    """
    found = read_download(path, students_of(hall.ask(url, ListAccounts(), AccountsListed)))
    listed = _ask(url, ListHandIns(game=game), HandInsListed).hand_ins
    latest = {own.owner: own.versions[-1].digest for own in listed if own.versions}

    async def hand_in_all(client: Client) -> None:
        versions = {}
        for owner, files in found.files.items():
            if latest.get(owner) == digest(files.items()):
                print_line(f"{owner}: unchanged")
            elif dry_run:
                print_line(f"{owner}: {', '.join(files)[:200]}")
            else:
                try:
                    versions[owner] = await submit_files(client, game, files, owner)
                except ParlourError as error:
                    if error.code not in (ErrorCode.BAD_BOT, ErrorCode.TOO_LARGE):
                        raise
                    found.problems.append(f"{owner}: {error.message}")
        for owner, version in versions.items():
            own = await await_trial(client, game, version, owner)
            print_line(f"{owner}: {verdict_text(own, own.versions[version - 1])}")

    with_client(url, hand_in_all)
    for problem in found.problems:
        print_line(f"Not taken in: {problem}", err=True)
    sys.exit(bool(found.problems))


def _state(version: Submission) -> str:
    return "not tried" if version.is_halls_fault else version.state
