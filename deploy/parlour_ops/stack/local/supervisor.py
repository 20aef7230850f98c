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

from parlour import ParlourError
from parlour._service.logs import configure_logging
from parlour_ops.home import Home
from parlour_ops.stack.local.launching import launch, log_file
from parlour_ops.stack.local.open_files import raise_open_files
from parlour_ops.stack.local.plan import Process, health_file, plan
from parlour_ops.stack.local.process_list import (
    HALL_PROCESSES,
    SUPERVISOR,
    ProcessEntry,
    read_processes,
)
from parlour_ops.stack.ports import USUAL_PORTS, Reservation, load_ports

RESTART_PAUSE_SECONDS: Final = 1.0
"""The shortest time between two starts of the same process."""
MAX_LOG_BYTES: Final = 32 << 20

log = structlog.get_logger()


@dataclass
class _Child:
    process: subprocess.Popen[bytes]
    member: ProcessEntry
    started: float


class Supervisor:
    """Keeps the processes running. `parlour down` stops them itself, in case this one has died."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._reservation = Reservation()
        self._plan = plan(home, load_ports(home) or USUAL_PORTS, self._reservation.take)
        self._children: dict[str, _Child] = {}
        self._entry = ProcessEntry.of(SUPERVISOR, os.getpid())
        self._problems: dict[str, str] = {}
        self._is_stopping = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)
        while not self._is_stopping:
            for planned in self._plan:
                try:
                    self._check(planned)
                except (OSError, ParlourError) as error:  # a full disk must not end the restarts
                    self._report(planned.name, str(error))
            with suppress(OSError):
                self._write_list()
            with suppress(OSError):
                _rotate(log_file(self._home, SUPERVISOR))
            time.sleep(0.2)

    def _report(self, name: str, problem: str) -> None:
        if self._problems.get(name) != problem:
            self._problems[name] = problem
            with suppress(OSError):
                log.error("cannot start", name=name, reason=problem)

    def _write_list(self) -> None:
        members = [*(child.member for child in self._children.values()), self._entry]
        if read_processes(self._home) != members:
            self._home.save(HALL_PROCESSES, members)

    def _check(self, planned: Process) -> None:
        child = self._children.get(planned.name)
        if child is None:
            self._start(planned, 0)
        elif child.process.poll() is None:
            _rotate(log_file(self._home, planned.name))
        elif time.monotonic() - child.started > RESTART_PAUSE_SECONDS:
            self._start(planned, child.member.restarts + 1)
            log.warning("restarted", name=planned.name, status=child.process.returncode)

    def _start(self, planned: Process, restarts: int) -> None:
        health_file(self._home, planned.name).unlink(missing_ok=True)
        process = launch(self._home, planned)
        member = ProcessEntry.of(planned.name, process.pid, restarts)
        self._children[planned.name] = _Child(process, member, time.monotonic())
        self._problems.pop(planned.name, None)

    def _stop(self, *_: object) -> None:
        """Stop at the end of this round, so that every child gets into the list of processes."""
        self._is_stopping = True


def _rotate(path: Path) -> None:
    if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
        shutil.copyfile(path, path.with_suffix(".old"))
        os.truncate(path, 0)


if __name__ == "__main__":
    configure_logging(SUPERVISOR)
    raise_open_files()
    Supervisor(Home.from_environment()).run()
