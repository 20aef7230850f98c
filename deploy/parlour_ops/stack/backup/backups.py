"""Backing up a hall, wherever its Redis and its database are."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Final

from parlour import ErrorCode, ParlourError
from parlour._protocol.routes import TABLES
from parlour._store.archive import DATABASE_ID, other_database
from parlour._store.backup_file import check_backup, write_backup
from parlour._store.database.database import Database
from parlour._system.atomic_file import atomic_file
from parlour_ops.home import Home
from parlour_ops.stack.backup.last_backup import note_backup
from parlour_ops.stack.compose import containers
from parlour_ops.stack.compose.compose_state import current_layout, is_in_containers
from parlour_ops.stack.compose.docker import Compose
from parlour_ops.stack.layout import load_layout
from parlour_ops.stack.local import control, data_folder
from parlour_ops.stack.local.plan import redis_url
from parlour_ops.stack.local.process_list import alive_processes
from parlour_ops.stack.local.standalone_redis import standalone_redis
from parlour_ops.stack.ports import load_ports
from parlour_ops.stack.probes import connected_redis
from parlour_ops.stack.servers import Servers, external_servers

IN_A_CONTAINER: Final = ("run", "--rm", "--no-deps", "-T", TABLES, "parlour")


def back_up(home: Home, path: Path | None, named: Servers, *, redis_only: bool = False) -> None:
    """Write a backup to a new file, or to standard output if `path` is None.

    If `named` gives a Redis or a database, it is used in place of this hall's own.
    """
    layout = current_layout(home)
    has_database = TABLES in layout.services() or external_servers(layout).database_url
    if not (has_database or redis_only or named.redis_url or named.database_url):
        raise ParlourError(
            ErrorCode.BAD_STORE,
            "this host cannot reach the hall's database; back up where `tables` runs",
        )
    with _destination(path) as file:
        if named.redis_url or not is_in_containers(home):
            with (
                connected_redis(named.redis_url) if named.redis_url else local_store(home) as store,
                Database(database_url(home, named)) as database,
            ):
                has_rows = not redis_only and is_its_database(store, database, or_raise=True)
                write_backup(file, store, database if has_rows else None)
        else:
            _back_up_containers(Compose(home), file, ["--redis-only"] if redis_only else [])
    if not named.redis_url:
        note_backup(home)


def database_url(home: Home, named: Servers) -> str:
    chosen = named.database_url or external_servers(load_layout(home)).database_url
    return chosen or home.sqlite_url()


def is_its_database(store: Any, database: Database, *, or_raise: bool = False) -> bool:
    """Return whether this Redis belongs with this database. A new hall's Redis has none yet."""
    wanted = store.get(DATABASE_ID)
    is_its = wanted is not None and wanted.decode() == database.identity()
    if or_raise and wanted is not None and not is_its:
        raise ParlourError(ErrorCode.BAD_STORE, other_database(database.name))
    return is_its


@contextmanager
def local_store(home: Home) -> Iterator[Any]:
    """Connect to a local hall's Redis. If the hall is down, start a Redis just for this."""
    if named := external_servers(load_layout(home)).redis_url:
        with connected_redis(named) as store:
            yield store
        return
    if not data_folder.has_kept_data(home):
        raise ParlourError(ErrorCode.NO_HALL, f"no hall has kept data in {home.path}")
    with control.one_at_a_time(home):
        if "redis" in alive_processes(home) and (ports := load_ports(home)):
            with connected_redis(redis_url(home, ports.redis)) as store:
                yield store
        else:
            data_folder.rebuild_manifest(home)
            with standalone_redis(home, home.folder("redis")) as url, connected_redis(url) as store:
                yield store


@contextmanager
def _destination(path: Path | None) -> Iterator[IO[bytes]]:
    if path is None:
        if sys.stdout.isatty():
            raise ParlourError(ErrorCode.BAD_FILE, "a backup is not text; send it to a file")
        yield sys.stdout.buffer
        return
    if path.exists():
        raise ParlourError(ErrorCode.BAD_FILE, f"{path}: File exists")
    if not os.access(path.parent, os.W_OK):
        raise ParlourError(ErrorCode.BAD_FILE, f"cannot write in the folder {path.parent}")
    with atomic_file(path) as file:  # private, since it holds hidden cards and password hashes
        yield file


def _back_up_containers(compose: Compose, file: IO[bytes], flags: list[str]) -> None:
    is_own = not external_servers(compose.state.layout).redis_url
    if is_own and compose.state.project not in compose.projects_with_data():
        raise ParlourError(ErrorCode.NO_HALL, "the hall in containers has no volume with data")
    was_running = containers.is_running(compose)
    try:
        if not was_running:
            containers.start_stores(compose)
        with tempfile.TemporaryFile(buffering=0) as received:
            compose.run(*IN_A_CONTAINER, "backup", "-", *flags, out=received)
            received.seek(0)
            check_backup(received)  # the container may have died half way
            received.seek(0)
            shutil.copyfileobj(received, file)
    finally:
        if not was_running:
            containers.stop(compose)
