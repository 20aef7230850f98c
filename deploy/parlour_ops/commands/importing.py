"""`parlour submissions import`."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Final

import click

from parlour import ErrorCode, ParlourError
from parlour._parsing.moments import time_zone
from parlour._remote.event_loop import with_client
from parlour._remote.submitting import Details, Which, await_trial, hand_ins_of, submit_files
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.submissions import (
    RUNNER,
    HandInsFound,
    HandInsListed,
    ListHandIns,
    ReportImport,
    WithdrawVersion,
)
from parlour_course.hand_ins.imports import forecast, is_unchanged, versions_like
from parlour_course.platforms.downloads import read_download
from parlour_ops.assignments import ask, assignment_options
from parlour_ops.terminal.hand_ins import verdict_text
from parlour_ops.terminal.output import print_line

MAX_DOWNLOAD_NAME: Final = 64


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@assignment_options
@click.option("--dry-run", is_flag=True, help="Only show who would hand in what, and when.")
@click.option("--undo", is_flag=True, help="Withdraw the versions that this download made.")
def import_all(path: Path, which: Which, dry_run: bool, undo: bool, url: str) -> None:
    """Take in a learning platform's download of hand-ins, or a folder of GitHub clones.

    It exits with 1 if anything could not be taken in.
    """
    listed, teams = ask(url, ListHandIns(**which), HandInsListed), defaultdict(list)
    for entry in listed.hand_ins:
        if entry.team:
            teams[entry.team].append(entry.owner)
    terms = listed.assignment
    found = read_download(path, listed.students, teams, time_zone(terms.timezone))
    for note in found.notes:
        print_line(note, err=True)

    async def hand_in_all(client: Client) -> None:
        versions = []
        for each in found.hand_ins:
            own = await hand_ins_of(client, which, each.owner)
            if is_unchanged(own, each):
                print_line(f"{each.owner}: unchanged")
                continue
            print_line(f"{each.owner}: {', '.join(each.files)[:200]}; {forecast(terms, own, each)}")
            if dry_run:
                continue
            details = Details(
                owner=each.owner,
                time=each.time,
                is_late=each.is_late,
                is_imported=True,
                left_out=each.left_out,
            )
            try:
                versions.append(
                    (each.owner, await submit_files(client, which, each.files, details))
                )
            except ParlourError as error:
                if error.code not in (ErrorCode.BAD_BOT, ErrorCode.TOO_LARGE):
                    raise
                found.problems.append(f"{each.owner}: {error.message}")
        for owner, version in versions:
            own = (await await_trial(client, which, version, owner)).hand_ins
            print_line(f"{owner}: {verdict_text(terms, own, own.versions[version - 1])}")

    async def withdraw_all(client: Client) -> None:
        for each in found.hand_ins:
            same = versions_like(await hand_ins_of(client, which, each.owner), each)
            verb = "would withdraw" if dry_run else "withdrew"
            for number in (version.version for version in same if version.is_imported):
                print_line(f"{each.owner}: {verb} version {number}")
                if not dry_run:
                    order = WithdrawVersion(owner=each.owner, version=number, **which)
                    await client.request(order, HandInsFound, to=RUNNER, timeout=60)

    with_client(url, withdraw_all if undo else hand_in_all)
    problems = [] if undo else found.problems
    if not dry_run:
        # A zip and the folder that it unpacks to have one name.
        name = path.resolve().name.removesuffix(".zip")[:MAX_DOWNLOAD_NAME]
        ask(url, ReportImport(download=name, is_complete=not problems, **which), Done)
    for problem in problems:
        print_line(f"Not taken in: {problem}", err=True)
    if problems:
        print_line(
            "That work may be anybody's, so students with no hand-in get a blank. Mend or remove "
            "those files, and import the download again under the same name, as a zip or a folder.",
            err=True,
        )
    sys.exit(bool(problems))
