"""The parent of a local hall's processes, which restarts any that dies."""

import os
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import structlog

from parlour._hall.logs import configure_logging
from parlour_ops.home import Home
from parlour_ops.stack.plan import Process, health_file, plan
from parlour_ops.stack.ports import choose_ports
from parlour_ops.stack.roll import SUPERVISOR, Member, write_roll

RESTART_PAUSE: Final = 1.0
"""Seconds from one start of a process to the next, at least."""
MAX_LOG_BYTES: Final = 32 << 20

log = structlog.get_logger()


@dataclass
class _Child:
    process: subprocess.Popen[bytes]
    member: Member
    started: float


class Supervisor:
    """It never stops its children: `parlour down` does, so that works when this one is dead."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._plan = plan(home, choose_ports(home))
        self._children: dict[str, _Child] = {}

    def run(self) -> None:
        while True:
            for planned in self._plan:
                child = self._children.get(planned.name)
                if child is None:
                    self._start(planned, 0)
                elif child.process.poll() is not None:
                    if time.monotonic() - child.started > RESTART_PAUSE:
                        log.warning(
                            "restarting", name=planned.name, status=child.process.returncode
                        )
                        self._start(planned, child.member.restarts + 1)
                else:
                    _rotate(self._log_file(planned))
            time.sleep(0.2)

    def _log_file(self, planned: Process) -> Path:
        return self._home.path / "logs" / f"{planned.name}.log"

    def _start(self, planned: Process, restarts: int) -> None:
        # A SIGTERM in between would leave a child that is on no roll.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        health_file(self._home, planned.name).unlink(missing_ok=True)
        with self._log_file(planned).open("ab") as output:
            process = subprocess.Popen(
                planned.command,
                env={**os.environ, **planned.environment},
                stdout=output,
                stderr=output,
                preexec_fn=_accept_sigterm,
            )
        member = Member.of(planned.name, process.pid, restarts)
        self._children[planned.name] = _Child(process, member, time.monotonic())
        members = [child.member for child in self._children.values()]
        write_roll(self._home, [*members, Member.of(SUPERVISOR, os.getpid())])
        _accept_sigterm()


def _accept_sigterm() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})


def _rotate(path: Path) -> None:
    if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
        shutil.copyfile(path, path.with_suffix(".old"))
        os.truncate(path, 0)


if __name__ == "__main__":
    configure_logging(SUPERVISOR)
    Supervisor(Home.from_environment()).run()
