"""The processes of one sandbox, seen from outside through the sandbox's own /proc."""

import ctypes
import os
import re
import signal
from contextlib import suppress
from functools import cache
from typing import Final

from parlour._bots.sandbox.limits import Limits
from parlour._protocol.violations import MEMORY_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT

SCRATCH_FOLDERS: Final = ("/tmp", "/dev/shm")
MAX_SCRATCH_FILES: Final = 4096

_PIDFD_SEND_SIGNAL: Final = 424
_STATUS: Final = re.compile(rb"^(RssAnon|RssShmem|VmSwap|VmPTE|Threads):\s*(\d+)", re.MULTILINE)
_SHARES: Final = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)


def send_signal(process: int, number: int) -> None:
    """Signal the process whose folder under /proc is open as `process`, unless it has ended.

    A process's number may be given to another, but that open folder never is. conda's Python lacks
    `pidfd_send_signal`, so the system call is made directly.
    """
    _libc().syscall(_PIDFD_SEND_SIGNAL, process, int(number), None, 0)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


class Processes:
    """`init` is the sandbox's first process, which is bubblewrap's. The rest are the bot's."""

    def __init__(self, init: int) -> None:
        self._root = os.open(f"/proc/{init}/root", os.O_RDONLY | os.O_DIRECTORY)
        self._proc = os.open("proc", os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._root)
        self._stopped: list[str] = []

    def close(self) -> None:
        os.close(self._proc)
        os.close(self._root)

    def stop(self) -> None:
        """Stop every process, and look again until none has started meanwhile."""
        self._stopped = []
        for _ in range(100):
            fresh = [pid for pid in self._pids() if pid not in self._stopped]
            if not fresh:
                return
            self._signal(fresh, signal.SIGSTOP)
            self._stopped += fresh

    def resume(self) -> None:
        self._signal(self._stopped, signal.SIGCONT)

    def is_any_running(self) -> bool:
        states = (self._read(pid, "stat").rpartition(b") ")[2][:1] for pid in self._pids())
        return any(state in (b"R", b"S") for state in states)

    def broken_limit(self, limits: Limits) -> tuple[str, str] | None:
        pids = self._pids()
        kilobytes = threads = 0
        for pid in pids[: limits.processes + 1]:
            status = self._read(pid, "status")
            if b"RssAnon" not in status:  # its first thread has ended, and the others have not
                tasks = self._list(f"{pid}/task")
                status = self._read(pid, f"task/{tasks[-1]}/status") if tasks else b""
            fields = {name: int(value) for name, value in _STATUS.findall(status)}
            threads += fields.pop(b"Threads", 1)
            kilobytes += sum(fields.values())
        if len(pids) > limits.processes or threads > limits.threads:
            most = f"{limits.processes} processes or {limits.threads} threads"
            return PROCESS_LIMIT, f"the bot ran more than {most}"
        most_mb = limits.memory_mb
        if kilobytes >> 10 > most_mb and (self._shared_out(pids) or kilobytes) >> 10 > most_mb:
            return MEMORY_LIMIT, f"the bot used more than {most_mb} MB of memory"
        for folder in SCRATCH_FOLDERS:
            if self._is_full(folder):
                most = f"{limits.scratch_mb} MB or {MAX_SCRATCH_FILES:,} files"
                return SCRATCH_LIMIT, f"the bot filled its scratch folder, which holds {most}"
        return None

    def _shared_out(self, pids: list[str]) -> int | None:
        """Their memory in kilobytes, counting once the pages that they share. This is slow."""
        shares = [_SHARES.findall(self._read(pid, "smaps_rollup")) for pid in pids]
        return sum(int(size) for each in shares for size in each) if all(shares) else None

    def _is_full(self, folder: str) -> bool:
        with suppress(OSError):
            descriptor = os.open(folder[1:], os.O_PATH | os.O_NOFOLLOW, dir_fd=self._root)
            usage = os.fstatvfs(descriptor)
            os.close(descriptor)
            return not usage.f_bfree or usage.f_files - usage.f_ffree > MAX_SCRATCH_FILES
        return False

    def _pids(self) -> list[str]:
        return [name for name in self._list(".") if name.isdigit() and name != "1"]

    def _list(self, folder: str) -> list[str]:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
            try:
                return os.listdir(descriptor)  # noqa: PTH208
            finally:
                os.close(descriptor)
        return []

    def _read(self, pid: str, name: str) -> bytes:
        with suppress(OSError):
            descriptor = os.open(f"{pid}/{name}", os.O_RDONLY, dir_fd=self._proc)
            try:
                return os.read(descriptor, 8192)
            finally:
                os.close(descriptor)
        return b""

    def _signal(self, pids: list[str], number: int) -> None:
        for pid in pids:
            with suppress(OSError):
                descriptor = os.open(pid, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
                try:
                    send_signal(descriptor, number)
                finally:
                    os.close(descriptor)
