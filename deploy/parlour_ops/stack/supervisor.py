"""The parent of a local hall's processes, which restarts any that dies."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import structlog

from parlour._service import configure_logging
from parlour_ops.home import Home
from parlour_ops.stack.plan import Process, health_file, plan
from parlour_ops.stack.ports import choose_ports
from parlour_ops.stack.process_list import SUPERVISOR, ProcessEntry, write_processes

RESTART_PAUSE_SECONDS: Final = 1.0
"""Seconds from one start of a process to the next, at least."""
MAX_LOG_BYTES: Final = 32 << 20

log = structlog.get_logger()


@dataclass
class _Child:
    process: subprocess.Popen[bytes]
    member: ProcessEntry
    started: float


class Supervisor:
    """It never stops its children: `parlour down` does, so that works when this one is dead."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._plan = plan(home, choose_ports(home))
        self._children: dict[str, _Child] = {}
        self._is_listed = self._is_stopping = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)
        while not self._is_stopping:
            for planned in self._plan:
                with suppress(OSError):  # a full disk must not be the end of the restarts
                    self._check(planned)
            with suppress(OSError):
                self._write_list()
            time.sleep(0.2)

    def _write_list(self) -> None:
        if not self._is_listed:
            members = [child.member for child in self._children.values()]
            write_processes(self._home, [*members, ProcessEntry.of(SUPERVISOR, os.getpid())])
            self._is_listed = True

    def _check(self, planned: Process) -> None:
        child = self._children.get(planned.name)
        if child is None:
            self._start(planned, 0)
        elif child.process.poll() is None:
            _rotate(self._log_file(planned))
        elif time.monotonic() - child.started > RESTART_PAUSE_SECONDS:
            self._start(planned, child.member.restarts + 1)
            log.warning("restarted", name=planned.name, status=child.process.returncode)

    def _log_file(self, planned: Process) -> Path:
        return self._home.path / "logs" / f"{planned.name}.log"

    def _start(self, planned: Process, restarts: int) -> None:
        health_file(self._home, planned.name).unlink(missing_ok=True)
        with self._log_file(planned).open("ab") as output:
            process = subprocess.Popen(
                planned.command,
                env={**os.environ, **planned.environment},
                stdout=output,
                stderr=output,
            )
        member = ProcessEntry.of(planned.name, process.pid, restarts)
        self._children[planned.name] = _Child(process, member, time.monotonic())
        self._is_listed = False

    def _stop(self, *_: object) -> None:
        """Only at the end of a round, so that every child is in the list."""
        self._is_stopping = True


def _rotate(path: Path) -> None:
    if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
        shutil.copyfile(path, path.with_suffix(".old"))
        os.truncate(path, 0)


if __name__ == "__main__":
    configure_logging(SUPERVISOR)
    Supervisor(Home.from_environment()).run()
