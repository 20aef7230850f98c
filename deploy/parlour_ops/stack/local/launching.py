"""Starting one process of a hall, and finding in its log why it failed."""

import os
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour_ops.home import Home
from parlour_ops.stack.local import data_folder
from parlour_ops.stack.local.plan import Process

_TAIL_BYTES: Final = 16 << 10
_DAMAGE: Final = re.compile(
    r"Bad file format|AOF loading aborted|RDB ERROR|FATAL AOF MANIFEST|Unknown command '"
    r"|(error|end of file) reading the append only file"
)
_COMPLAINT: Final = re.compile(r"(?i)error|fail|cannot|could not|in use|^parlour: ")


def log_file(home: Home, name: str) -> Path:
    return home.folder("logs") / f"{name}.log"


def launch(home: Home, planned: Process, *, detach: bool = False) -> subprocess.Popen[bytes]:
    """Start the process. If `detach` is true, the terminal's signals do not reach it."""
    with ExitStack() as files:
        if planned.data == home.path / "redis":
            data_folder.require_whole(home)
        locks = [files.enter_context(data_folder.locked(planned.data))] if planned.data else []
        output = files.enter_context(log_file(home, planned.name).open("ab"))
        return subprocess.Popen(
            planned.command,
            env={**os.environ, **planned.environment},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=locks,
            start_new_session=detach,
        )


def is_damage(log: str) -> bool:
    """Whether Redis's log says that it cannot read its data."""
    return bool(_DAMAGE.search(log))


class LogWatch:
    """Reads only what has been logged since it was made."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._sizes = {path: path.stat().st_size for path in home.path.glob("logs/*.log")}

    def failure(self, name: str) -> ParlourError:
        path = log_file(self._home, name)
        with path.open("ab+") as file:
            file.seek(max(self._sizes.get(path, 0), file.tell() - _TAIL_BYTES))
            text = file.read().decode(errors="replace")
        if name == "redis" and is_damage(text):
            return ParlourError(
                ErrorCode.BAD_STORE,
                f"the hall's data in {self._home.path / 'redis'} is damaged; "
                f"{data_folder.RESTORE_ADVICE}. With no backup, copy the folder and run "
                "`redis-check-aof --fix` on its manifest, which drops all that follows the damage",
            )
        complaints = [line.strip() for line in text.splitlines() if _COMPLAINT.search(line)]
        reason = f": {complaints[-1][:300]}" if complaints else ""
        return ParlourError(
            ErrorCode.UNWELL, f"{name} did not start{reason}; see `parlour logs {name}`"
        )
