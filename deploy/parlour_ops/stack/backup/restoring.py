"""Restoring a hall from a backup, wherever its stores are. What it held is set aside."""

import shutil
import tempfile
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import IO, Any, Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour._store.backup_file import check_backup, read_backup, write_backup
from parlour._store.database.database import Database
from parlour._store.redis_snapshot import lasting_keys
from parlour._store.store import RESTORING
from parlour._store.stored_accounts import ACCOUNTS, Account
from parlour._system.atomic_file import atomic_file
from parlour_ops.home import DATABASE_FOLDER, LOCAL_PLAYER, Home
from parlour_ops.stack.backup.backups import (
    IN_A_CONTAINER,
    database_url,
    is_its_database,
    local_store,
)
from parlour_ops.stack.compose import containers
from parlour_ops.stack.compose.compose_files import POSTGRES, left_out
from parlour_ops.stack.compose.compose_state import is_in_containers
from parlour_ops.stack.compose.docker import Compose
from parlour_ops.stack.layout import load_layout
from parlour_ops.stack.local import control, data_folder
from parlour_ops.stack.local.control import Say
from parlour_ops.stack.local.interruptions import uninterrupted
from parlour_ops.stack.local.process_list import alive_processes
from parlour_ops.stack.local.standalone_redis import standalone_redis
from parlour_ops.stack.probes import connected_redis
from parlour_ops.stack.servers import Servers, external_servers, servers_to_start
from parlour_tables.accounts.stored import OWED

RESTORED: Final = "Restored."
_STEP: Final = "the restore"
_HAS_DATA: Final = "this hall has data; --replace sets that aside"


def restore(home: Home, source: IO[bytes], named: Servers, *, replace: bool, say: Say) -> None:
    """Restore the hall. An interruption either changes nothing, or waits until this is done."""
    try:
        with tempfile.TemporaryFile(buffering=0) as file:  # the source may be a pipe
            shutil.copyfileobj(source, file)
            check_backup(_rewound(file))
            if not named.redis_url and is_in_containers(home):
                _restore_containers(Compose(home), file, replace, say)
            elif url := named.redis_url or external_servers(load_layout(home)).redis_url:
                with connected_redis(url) as store, Database(database_url(home, named)) as database:
                    _restore_in_place(home, file, store, database, replace, say)
            else:
                with control.one_at_a_time(home):
                    _restore_locally(home, file, database_url(home, named), replace, say)
    except KeyboardInterrupt:
        say("Interrupted: nothing was restored, and the hall is as it was.")
        raise


def _holds_a_hall(store: Any) -> bool:
    """Return whether Redis has any data, apart from the account of `up`'s sign-in link."""
    if any(key not in (ACCOUNTS, OWED) for key in lasting_keys(store)):
        return True
    return bool(_account_names(store) - {LOCAL_PLAYER})


def _account_names(store: Any) -> set[str]:
    return {msgspec.json.decode(stored, type=Account).name for stored in store.hvals(ACCOUNTS)}


def _restore_in_place(
    home: Home, file: IO[bytes], store: Any, database: Database, replace: bool, say: Say
) -> None:
    """Restore into running stores. The services notice, and exit so that they are restarted."""
    has_keys, has_rows = _holds_a_hall(store), not database.is_empty()
    if (has_keys or has_rows) and not store.exists(RESTORING):
        if not replace:
            raise ParlourError(ErrorCode.HALL_IN_USE, _HAS_DATA)
        is_whole = is_its_database(store, database)
        if has_keys or is_whole:
            _write_aside(home, store, database if is_whole else None, say)
        if has_rows and not is_whole:
            _write_aside(home, None, database, say)
    with uninterrupted(_STEP):
        names = _account_names(store)
        read_backup(_rewound(file), store, database)
        # The broker may still have old passwords, or removed accounts, so each is sent to it again.
        if names := names | _account_names(store):
            store.hset(OWED, mapping={name: msgspec.json.encode(token_hex(8)) for name in names})


def _write_aside(home: Home, store: Any | None, database: Database | None, say: Say) -> None:
    aside = _unused(home.folder("."), "replaced.{}.backup")
    with atomic_file(aside) as former:
        write_backup(former, store, database)
    say(f"The former {'data is' if store else 'finished games are'} in {aside}.")


def _restore_locally(home: Home, file: IO[bytes], url: str, replace: bool, say: Say) -> None:
    """Fill new folders while the hall still runs, and then swap them in.

    A database that is not in the home cannot be swapped, so the hall is then stopped first.
    """
    is_own = url == home.sqlite_url()
    names = ["redis", DATABASE_FOLDER] if is_own else ["redis"]
    has_data = any(home.path.glob("redis/appendonly*")) or any(home.path.glob("database/*"))
    if not replace:
        _require_empty(home, url)
    was_running = bool(alive_processes(home))
    _delete_new_folders(home, names)
    try:
        with nullcontext() if is_own else uninterrupted(_STEP):
            if not is_own:
                control.stop(home)
            with (
                Database(home.sqlite_url(f"{DATABASE_FOLDER}.new") if is_own else url) as database,
                standalone_redis(home, home.folder("redis.new")) as fresh,
                connected_redis(fresh) as store,
            ):
                if not database.is_empty():
                    _write_aside(home, None, database, say)
                read_backup(_rewound(file), store, database)
        with uninterrupted(_STEP):
            control.stop(home)
            with data_folder.locked(home.folder("redis")):
                _swap_folders(home, names, say if has_data and replace else None)
            data_folder.note_data(home)
            if home.has_lost_secrets():
                home.renew_secrets()
            home.clear_broker()
            if was_running:
                control.start(home, load_layout(home), say)
    finally:
        _delete_new_folders(home, names)


def _require_empty(home: Home, url: str) -> None:
    if any(home.path.glob("redis/appendonly*")):
        with local_store(home) as store:
            if _holds_a_hall(store):
                raise ParlourError(ErrorCode.HALL_IN_USE, _HAS_DATA)
    with Database(url) as database:
        if not database.is_empty():
            raise ParlourError(ErrorCode.HALL_IN_USE, _HAS_DATA)


def _swap_folders(home: Home, names: list[str], say: Say | None) -> None:
    """Put each new folder in place. If `say` is given, keep the old ones and say where."""
    aside = _unused(home.path, "redis.{}")
    for folder in (home.path / name for name in names):
        if say and folder.exists():
            folder.rename(aside if folder.name == "redis" else aside / folder.name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.with_suffix(".new").rename(folder)
    if say:
        say(f"The former data is in {aside}.")


def _delete_new_folders(home: Home, names: list[str]) -> None:
    for name in names:
        shutil.rmtree(home.path / f"{name}.new", ignore_errors=True)


def _restore_containers(compose: Compose, file: IO[bytes], replace: bool, say: Say) -> None:
    was_running = containers.is_running(compose)
    is_own = "redis" in servers_to_start(compose.state.layout)
    with uninterrupted(_STEP):
        try:
            if replace and is_own:
                _set_volume_aside(compose, say)
            containers.start_stores(compose)
            flags = ["--replace"] if replace else []
            told = compose.run(*IN_A_CONTAINER, "restore", "-", *flags, stdin=_rewound(file))
            if told.splitlines()[-1:] != [RESTORED]:
                raise ParlourError(ErrorCode.NO_COMPOSE, "the restore's container ended early")
            for line in told.splitlines()[:-1]:
                say(f"In the volume {compose.state.project}_home: {line}")
        except ParlourError:
            if not was_running:
                containers.stop(compose)
            raise
        containers.stop(compose)  # the house bots may have seen moves that the backup lacks
        if was_running:
            containers.resume(compose)


def _set_volume_aside(compose: Compose, say: Say) -> None:
    """Move the volumes' data aside without reading it, since it may be damaged."""
    containers.stop(compose)
    aside, shell = f"replaced.{datetime.now():%Y%m%d-%H%M%S}", ("run", "--rm", "--no-deps", "-T")
    move = f"if [ -e appendonlydir ]; then mkdir {aside} && mv appendonlydir {aside} && echo; fi"
    if compose.run(*shell, "redis", "sh", "-ec", move):
        say(f"The former data is in the folder {aside} of {compose.state.project}_redis.")
    move = f'cd "$PGDATA/.."; if [ -e "$PGDATA" ]; then mv "$PGDATA" {aside} && echo; fi'
    if POSTGRES not in left_out(compose.state) and compose.run(*shell, POSTGRES, "sh", "-ec", move):
        say(f"Its finished games are in the folder {aside} of {compose.state.project}_postgres.")
    if "rabbitmq" in servers_to_start(compose.state.layout):
        compose.run(*shell, "rabbitmq", "rm", "-rf", "/var/lib/rabbitmq/mnesia")


def _unused(folder: Path, pattern: str) -> Path:
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    while (folder / pattern.format(stamp)).exists():
        stamp += "+"
    return folder / pattern.format(stamp)


def _rewound(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file
