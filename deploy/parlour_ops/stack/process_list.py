"""The list of a local hall's processes. No other process is ever signalled."""

import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from typing import Final, Self

import msgspec
import psutil

from parlour_ops.home import Home

SUPERVISOR: Final = "supervisor"


class ProcessEntry(msgspec.Struct):
    name: str
    pid: int
    born: float
    """Tells the process from a later one with the same pid."""
    restarts: int = 0

    @classmethod
    def of(cls, name: str, pid: int, restarts: int = 0) -> Self:
        return cls(name, pid, psutil.Process(pid).create_time(), restarts)

    @property
    def is_alive(self) -> bool:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            is_same = abs(process.create_time() - self.born) < 2
            return is_same and process.status() != psutil.STATUS_ZOMBIE
        return False

    def signal(self, number: signal.Signals) -> None:
        if self.is_alive:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def read_processes(home: Home) -> list[ProcessEntry]:
    with suppress(FileNotFoundError):
        return msgspec.json.decode(
            (home.path / "run/roll.json").read_bytes(), type=list[ProcessEntry]
        )
    return []


def write_processes(home: Home, members: Iterable[ProcessEntry]) -> None:
    home.write(home.folder("run") / "roll.json", msgspec.json.encode(list(members)))
