"""`parlour sandbox`."""

import click

from parlour import ErrorCode, ParlourError
from parlour._embedded.sandbox_check import check_walls
from parlour_ops.terminal.output import print_line


@click.group()
def sandbox() -> None:
    """The sandbox in which other people's bots run."""


@sandbox.command()
def check() -> None:
    """Try each wall of the sandbox on this machine, and say which hold."""
    failed = []
    for wall, fault in check_walls():
        print_line(f"{wall}: {'holds' if fault is None else f'FAILS: {fault}'}")
        if fault is not None:
            failed.append(wall)
    if failed:
        raise ParlourError(ErrorCode.NO_SANDBOX, f"these do not hold: {', '.join(failed)}")
