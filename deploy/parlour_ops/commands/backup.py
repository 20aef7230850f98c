"""`parlour backup` and `restore`, the only commands that touch Redis."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import click
import redis

from parlour._service import holds_a_hall, read_backup, write_backup
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import Home
from parlour_ops.output import print_line
from parlour_ops.stack import control
from parlour_ops.stack.layout import load_layout
from parlour_ops.stack.plan import redis_url
from parlour_ops.stack.ports import load_ports
from parlour_ops.stack.standalone_redis import standalone_redis

_redis_option = click.option(
    "--redis",
    "url",
    envvar="PARLOUR_REDIS_URL",
    help="A Redis other than the local hall's, as inside a container.",
)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@_redis_option
def backup(file: Path, url: str | None) -> None:
    """Write all that the hall holds, accounts and games in play included, to FILE."""
    home = Home.from_environment()
    if not url and not (home.path / "redis").exists():
        raise ParlourError(ErrorCode.NO_HALL, f"no hall has kept data in {home.path}")
    with _connected(url) if url else _local_store(home) as store:
        if str(file) == "-":
            write_backup(store, sys.stdout.buffer)
            return
        file.touch(mode=0o600, exist_ok=False)  # it holds hidden cards and password hashes
        try:
            with file.open("wb") as target:
                write_backup(store, target)
        except BaseException:
            file.unlink()
            raise
    print_line(f"Wrote {file}.")


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Set the hall's present data aside for the backup's.")
@_redis_option
def restore(file: IO[bytes], replace: bool, url: str | None) -> None:
    """Restore the hall from the backup FILE."""
    if url:
        with _connected(url) as store:
            if holds_a_hall(store):
                raise ParlourError(
                    ErrorCode.HALL_IN_USE, "that Redis holds a hall; restore into a new one"
                )
            read_backup(file, store)
    else:
        _restore_locally(Home.from_environment(), file, replace)
    print_line("Restored.")


def _restore_locally(home: Home, file: IO[bytes], replace: bool) -> None:
    with _local_store(home) as store:
        has_data = holds_a_hall(store)
    if has_data and not replace:
        raise ParlourError(ErrorCode.HALL_IN_USE, "this hall has data; --replace sets that aside")
    shutil.rmtree(home.path / "redis.new", ignore_errors=True)
    with standalone_redis(home, home.folder("redis.new")) as url, _connected(url) as store:
        read_backup(file, store)
    was_running, layout = control.is_running(home), load_layout(home)
    control.stop(home)
    if has_data:
        aside = (home.path / "redis").rename(home.path / f"redis.{datetime.now():%Y%m%d-%H%M%S}")
        print_line(f"The former data is in {aside}.")
    # The broker's users are made anew from the backup's accounts.
    for stale in (home.path / "redis", *home.path.glob("rabbitmq-*")):
        shutil.rmtree(stale, ignore_errors=True)
    (home.path / "redis.new").rename(home.path / "redis")
    if was_running:
        control.start(home, layout)


@contextmanager
def _local_store(home: Home) -> Iterator[Any]:
    if control.is_running(home) and (ports := load_ports(home)):
        with _connected(redis_url(home, ports.redis)) as store:
            yield store
    else:
        control.stop(home)  # a Redis that outlived its supervisor still has the files open
        with standalone_redis(home, home.folder("redis")) as url, _connected(url) as store:
            yield store


@contextmanager
def _connected(url: str) -> Iterator[Any]:
    try:
        with redis.Redis.from_url(url) as store:
            yield store
    except (redis.RedisError, ValueError) as error:
        raise ParlourError(ErrorCode.NO_STORE, f"Redis failed: {error}") from None
