"""The list of a local hall's processes. No other process is ever signalled."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final, Self

import msgspec
import psutil

from parlour_ops.home import Home

SUPERVISOR: Final = "supervisor"
HALL_PROCESSES: Final = "run/roll.json"
STOP_SECONDS: Final = 20.0


class ProcessEntry(msgspec.Struct):
    name: str
    pid: int
    born: float = 0.0
    """When the process began, by the wall clock. Only format 1 uses it, since clocks can jump."""
    restarts: int = 0
    identity: str = ""
    """Tells the process from a later one with the same pid."""
    format: int = 1

    @classmethod
    def of(cls, name: str, pid: int, restarts: int = 0) -> Self:
        return cls(name, pid, restarts=restarts, identity=_identity(pid), format=2)

    @property
    def is_alive(self) -> bool:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(self.pid)
            if self.format == 1:
                is_same = abs(process.create_time() - self.born) < 2
            else:
                is_same = _identity(self.pid) == self.identity
            return is_same and process.status() != psutil.STATUS_ZOMBIE
        return False

    def signal(self, number: signal.Signals) -> None:
        if self.is_alive:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def read_processes(home: Home, file: str = HALL_PROCESSES) -> list[ProcessEntry]:
    return home.load(file, list[ProcessEntry]) or []


def alive_processes(home: Home) -> set[str]:
    return {member.name for member in read_processes(home) if member.is_alive}


def end_processes(members: Sequence[ProcessEntry]) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        for member in members:
            member.signal(number)
        deadline = time.monotonic() + STOP_SECONDS
        while any(member.is_alive for member in members) and time.monotonic() < deadline:
            time.sleep(0.05)


def _identity(pid: int) -> str:
    """Return when the process started, in a form that changing the clock does not affect."""
    if sys.platform == "linux":
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        ticks = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19]
        return f"{boot}/{ticks.decode()}"
    return str(psutil.Process(pid).create_time())
