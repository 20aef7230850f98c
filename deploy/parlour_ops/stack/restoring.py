"""Restoring a hall from a backup, wherever its Redis is. What it held is set aside."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import IO, Any, Final

import msgspec

from parlour._service import (
    ACCOUNTS,
    Account,
    check_backup,
    lasting_keys,
    read_backup,
    write_backup,
)
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import LOCAL_PLAYER, Home, drafted
from parlour_ops.stack import containers, control, data_folder
from parlour_ops.stack.backups import IN_A_CONTAINER, local_store
from parlour_ops.stack.compose_state import is_in_containers
from parlour_ops.stack.control import Say
from parlour_ops.stack.docker import Compose
from parlour_ops.stack.interruptions import uninterrupted
from parlour_ops.stack.layout import load_layout
from parlour_ops.stack.probes import connected_redis
from parlour_ops.stack.process_list import alive_processes
from parlour_ops.stack.servers import named_servers, own_servers
from parlour_ops.stack.standalone_redis import standalone_redis
from parlour_tables.accounts import OWED

RESTORED: Final = "Restored."
_STEP: Final = "the restore"
_HAS_DATA: Final = "this hall has data; --replace sets that aside"


def restore(home: Home, source: IO[bytes], url: str | None, *, replace: bool, say: Say) -> None:
    """An interruption either changes nothing, or waits until the hall is restored."""
    try:
        with tempfile.TemporaryFile(buffering=0) as file:  # the source may be a pipe
            shutil.copyfileobj(source, file)
            check_backup(_rewound(file))
            if url is None and is_in_containers(home):
                _restore_containers(Compose(home), file, replace, say)
            elif url := url or named_servers(load_layout(home)).redis_url:
                with connected_redis(url) as store:
                    _restore_in_place(home, file, store, replace, say)
            else:
                with control.one_at_a_time(home):
                    _restore_locally(home, file, replace, say)
    except KeyboardInterrupt:
        say("Interrupted: nothing was restored, and the hall is as it was.")
        raise


def _holds_a_hall(store: Any) -> bool:
    """The account that `up` makes for its sign-in link does not count."""
    if any(key not in (ACCOUNTS, OWED) for key in lasting_keys(store)):
        return True
    return bool(_account_names(store) - {LOCAL_PLAYER})


def _account_names(store: Any) -> set[str]:
    return {msgspec.json.decode(it, type=Account).name for it in store.hvals(ACCOUNTS)}


def _restore_in_place(home: Home, file: IO[bytes], store: Any, replace: bool, say: Say) -> None:
    """Services that are running see the restore, and end so as to be started again."""
    if _holds_a_hall(store):
        if not replace:
            raise ParlourError(ErrorCode.HALL_IN_USE, _HAS_DATA)
        aside = _unused(home.folder("."), "replaced.{}.backup")
        with drafted(aside) as former:
            write_backup(store, former)
        say(f"The former data is in {aside}.")
    with uninterrupted(_STEP):
        names = _account_names(store)
        read_backup(_rewound(file), store)
        # The broker may know these with another password, or know some that are now gone.
        if names := names | _account_names(store):
            store.hset(OWED, mapping={name: msgspec.json.encode(token_hex(8)) for name in names})


def _restore_locally(home: Home, file: IO[bytes], replace: bool, say: Say) -> None:
    folder, fresh = home.path / "redis", home.path / "redis.new"
    has_data = any(folder.glob("appendonly*"))
    if has_data and not replace:
        with local_store(home) as store:
            if has_data := _holds_a_hall(store):
                raise ParlourError(ErrorCode.HALL_IN_USE, _HAS_DATA)
    shutil.rmtree(fresh, ignore_errors=True)
    try:
        with standalone_redis(home, home.folder(fresh.name)) as url, connected_redis(url) as store:
            read_backup(_rewound(file), store)
        with uninterrupted(_STEP):
            was_running = bool(alive_processes(home))
            control.stop(home)
            with data_folder.locked(home.folder(folder.name)):
                if has_data:
                    say(f"The former data is in {folder.rename(_unused(home.path, 'redis.{}'))}.")
                shutil.rmtree(folder, ignore_errors=True)
                fresh.rename(folder)
            data_folder.note_data(home)
            if home.has_lost_secrets():
                home.renew_secrets()
            home.clear_broker()
            if was_running:
                control.start(home, load_layout(home), say)
    finally:
        shutil.rmtree(fresh, ignore_errors=True)


def _restore_containers(compose: Compose, file: IO[bytes], replace: bool, say: Say) -> None:
    was_running = containers.is_running(compose)
    is_own = "redis" in own_servers(compose.state.layout)
    with uninterrupted(_STEP):
        try:
            if replace and is_own:
                _set_volume_aside(compose, say)
            containers.start_redis(compose)
            flags = ["--replace"] * replace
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
    """The files are moved unread, since they may be damaged."""
    containers.stop(compose)
    aside, shell = f"replaced.{datetime.now():%Y%m%d-%H%M%S}", ("run", "--rm", "--no-deps", "-T")
    move = f"if [ -e appendonlydir ]; then mkdir {aside} && mv appendonlydir {aside} && echo; fi"
    if compose.run(*shell, "redis", "sh", "-ec", move):
        say(f"The former data is in the folder {aside} of {compose.state.project}_redis.")
    if "rabbitmq" in own_servers(compose.state.layout):
        compose.run(*shell, "rabbitmq", "rm", "-rf", "/var/lib/rabbitmq/mnesia")


def _unused(folder: Path, pattern: str) -> Path:
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    while (folder / pattern.format(stamp)).exists():
        stamp += "+"
    return folder / pattern.format(stamp)


def _rewound(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file
