"""Backing up a hall, wherever its Redis is."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, Final

import msgspec

from parlour._protocol import TABLES
from parlour._service import check_backup, write_backup
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import FORMAT, Home, drafted
from parlour_ops.stack import containers, control, data_folder
from parlour_ops.stack.compose_state import is_in_containers
from parlour_ops.stack.docker import Compose
from parlour_ops.stack.layout import load_layout
from parlour_ops.stack.plan import redis_url
from parlour_ops.stack.ports import load_ports
from parlour_ops.stack.probes import connected_redis
from parlour_ops.stack.process_list import alive_processes
from parlour_ops.stack.servers import named_servers
from parlour_ops.stack.standalone_redis import standalone_redis

IN_A_CONTAINER: Final = ("run", "--rm", "--no-deps", "-T", TABLES, "parlour")
_LAST_BACKUP_FILE: Final = "last-backup.json"


class LastBackup(msgspec.Struct, frozen=True):
    made: datetime
    format: int = FORMAT


def last_backup(home: Home) -> LastBackup | None:
    return home.load(_LAST_BACKUP_FILE, LastBackup)


def back_up(home: Home, path: Path | None, url: str | None) -> None:
    """To a new file, or with None to the standard output. `url` names some other Redis."""
    with _destination(path) as file:
        if url:
            with connected_redis(url) as store:
                write_backup(store, file)
            return
        if is_in_containers(home):
            _back_up_containers(Compose(home), file)
        else:
            with local_store(home) as store:
                write_backup(store, file)
    home.write(home.path / _LAST_BACKUP_FILE, msgspec.json.encode(LastBackup(datetime.now(UTC))))


@contextmanager
def local_store(home: Home) -> Iterator[Any]:
    """The Redis of a hall of local processes. It stops none of them."""
    if named := named_servers(load_layout(home)).redis_url:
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
    with drafted(path) as file:  # private, since it holds hidden cards and password hashes
        yield file


def _back_up_containers(compose: Compose, file: IO[bytes]) -> None:
    is_own = not named_servers(compose.state.layout).redis_url
    if is_own and compose.state.project not in compose.projects_with_data():
        raise ParlourError(ErrorCode.NO_HALL, "the hall in containers has no volume with data")
    was_running = containers.is_running(compose)
    try:
        if not was_running:
            containers.start_redis(compose)
        with tempfile.TemporaryFile(buffering=0) as received:
            compose.run(*IN_A_CONTAINER, "backup", "-", out=received)
            received.seek(0)
            check_backup(received)  # the container may have died half way
            received.seek(0)
            shutil.copyfileobj(received, file)
    finally:
        if not was_running:
            containers.stop(compose)
