"""`parlour backup` and `restore`."""

from contextlib import suppress
from pathlib import Path
from typing import IO

import click

from parlour_ops.home import Home
from parlour_ops.stack.local import control
from parlour_ops.stack.local.process_list import alive_processes
from parlour_ops.stack.servers import Servers, check_url
from parlour_ops.terminal.output import print_line

_redis_option = click.option(
    "--redis",
    "url",
    envvar="PARLOUR_REDIS_URL",
    help="A Redis other than the hall's, as inside a container.",
)
_database_option = click.option(
    "--database", envvar="PARLOUR_DATABASE_URL", metavar="URL", help="The same for the database."
)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@_redis_option
@_database_option
@click.option("--redis-only", is_flag=True, help="Leave out the database, if that is lost.")
def backup(file: Path, url: str | None, database: str | None, redis_only: bool) -> None:
    """Write all that the hall holds, accounts and games in play included, to FILE."""
    from parlour_ops.stack.backup import backups  # `backup --help` need not load SQLAlchemy

    home, path = Home.from_environment(), None if str(file) == "-" else file
    backups.back_up(home, path, _named(url, database), redis_only=redis_only)
    if path:
        print_line(f"Wrote {path}.")
    if alive_processes(home) and not control.is_running(home):
        print_line("The hall has lost its supervisor; `parlour up` restarts it.", err=True)


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Set the hall's present data aside for the backup's.")
@_redis_option
@_database_option
def restore(file: IO[bytes], replace: bool, url: str | None, database: str | None) -> None:
    """Restore the hall from the backup FILE."""
    from parlour_ops.stack.backup import restoring

    home = Home.from_environment()
    restoring.restore(home, file, _named(url, database), replace=replace, say=_say)
    print_line(restoring.RESTORED)


def _named(redis_url: str | None, database_url: str | None) -> Servers:
    if database_url:
        check_url("PARLOUR_DATABASE_URL", database_url)
    return Servers(redis_url=redis_url or "", database_url=database_url or "")


def _say(line: str) -> None:
    with suppress(OSError):  # a closed terminal must not stop a restore half way
        print_line(line)
