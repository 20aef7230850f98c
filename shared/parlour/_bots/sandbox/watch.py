"""The processes of one bot, seen from outside through /proc."""

import ctypes
import os
import re
import signal
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Final, NamedTuple

from parlour._bots.sandbox.limits import Limits
from parlour._protocol.violations import MEMORY_LIMIT, PROCESS_LIMIT, SCRATCH_LIMIT

MAX_SCRATCH_FILES: Final = 4096

_PIDFD_SEND_SIGNAL: Final = 424
_STATUS: Final = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s*(\d+)", re.MULTILINE)
_SHARES: Final = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)


def send_signal(process: int, number: int) -> None:
    """Signal the process whose folder under /proc is open as `process`, unless it has ended.

    A process's number may be given to another, but that open folder never is. conda's Python lacks
    `pidfd_send_signal`, so the system call is made directly.
    """
    libc().syscall(_PIDFD_SEND_SIGNAL, process, int(number), None, 0)


@cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


class Usage(NamedTuple):
    """What a bot holds at one moment, each as a share of its limit."""

    processes: float
    threads: float
    memory: float
    scratch: float


class Processes(ABC):
    """`proc` is the open folder in which the processes are found."""

    def __init__(self, proc: int, limits: Limits) -> None:
        self.processor_seconds = 0.0
        """What all its processes and threads have used, up to the last `measure`."""
        self._proc, self._limits = proc, limits
        self._stopped: list[str] = []
        self._ticks = 0
        self._tick_seconds = 1 / os.sysconf("SC_CLK_TCK")
        self._page_bytes = os.sysconf("SC_PAGE_SIZE")

    @abstractmethod
    def kill(self) -> None: ...

    def close(self) -> None:
        os.close(self._proc)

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
        return any(self._fields(pid)[:1] in ([b"R"], [b"S"]) for pid in self._pids())

    def is_asleep(self) -> bool:
        """Whether no thread is running, or waiting for a core or a disk."""
        threads = (f"{pid}/task/{task}" for pid in self._pids() for task in self._tasks(pid))
        return not any(self._fields(thread)[:1] in ([b"R"], [b"D"]) for thread in threads)

    def measure(self, *, is_quick: bool = False) -> Usage:
        """A quick measure leaves out swapped memory, and may overstate memory within the limit."""
        limits, pids = self._limits, self._pids()
        ticks, threads, pages = self._count(pids)
        if ticks < self._ticks:  # a parent may have taken over its child's time while we read
            ticks = self._count(self._pids())[0]
        self.processor_seconds += max(0, ticks - self._ticks) * self._tick_seconds
        self._ticks = ticks
        memory = pages * self._page_bytes / (limits.memory_mb << 20)
        if memory > 1 or not is_quick:
            memory = self._kilobytes(pids[: limits.processes + 1]) / (limits.memory_mb << 10)
        return Usage(
            len(pids) / limits.processes, threads / limits.threads, memory, self._scratch_share()
        )

    def broken_limit(self, usage: Usage) -> tuple[str, str] | None:
        limits = self._limits
        if usage.processes > 1:
            return PROCESS_LIMIT, f"the bot ran more than {limits.processes} processes"
        if usage.threads > 1:
            return PROCESS_LIMIT, f"the bot ran more than {limits.threads} threads"
        if usage.memory > 1:
            return MEMORY_LIMIT, f"the bot used more than {limits.memory_mb} MB of memory"
        if usage.scratch >= 1:
            most = f"{limits.scratch_mb} MB or {MAX_SCRATCH_FILES:,} files"
            return SCRATCH_LIMIT, f"the bot filled a folder, to which it may write {most}"
        return None

    @abstractmethod
    def _pids(self) -> list[str]: ...

    @abstractmethod
    def _scratch_share(self) -> float:
        """How full the fullest of the folders is that the bot may write to."""

    def _orphans_ticks(self) -> int:
        """The processor time of the processes that ended after their parents."""
        return 0

    def _count(self, pids: list[str]) -> tuple[int, int, int]:
        """Return their ticks of processor time, their threads and their pages of memory."""
        ticks, threads, pages = self._orphans_ticks(), 0, 0
        for pid in pids:
            if (fields := self._fields(pid)) and fields[0] != b"X":
                ticks += sum(map(int, fields[11:15]))  # with the children that it has waited for
                threads += int(fields[17])
                pages += int(fields[21])
        return ticks, threads, pages

    def _kilobytes(self, pids: list[str]) -> int:
        total = 0
        for pid in pids:
            status = self._read(f"{pid}/status")
            # Its first thread may have ended, while the others have not.
            if b"RssAnon" not in status and (tasks := self._tasks(pid)):
                status = self._read(f"{pid}/task/{tasks[-1]}/status")
            total += sum(map(int, _STATUS.findall(status)))
        if total <= self._limits.memory_mb << 10:
            return total
        # This is slow, but it counts once the pages that they share.
        shares = [_SHARES.findall(self._read(f"{pid}/smaps_rollup")) for pid in pids]
        return sum(int(size) for each in shares for size in each) if all(shares) else total

    def _fields(self, pid: str) -> list[bytes]:
        """The fields of a process's `stat` after its name. The first is its state."""
        return self._read(f"{pid}/stat").rpartition(b") ")[2].split(maxsplit=22)

    def _tasks(self, pid: str) -> list[str]:
        with suppress(OSError):
            descriptor = os.open(f"{pid}/task", os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
            try:
                return os.listdir(descriptor)  # noqa: PTH208
            finally:
                os.close(descriptor)
        return []

    def _read(self, path: str) -> bytes:
        try:
            descriptor = os.open(path, os.O_RDONLY, dir_fd=self._proc)
            try:
                return os.read(descriptor, 8192)
            finally:
                os.close(descriptor)
        except OSError:
            return b""

    def _signal(self, pids: list[str], number: int) -> None:
        for pid in pids:
            with suppress(OSError):
                descriptor = os.open(pid, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
                try:
                    send_signal(descriptor, number)
                finally:
                    os.close(descriptor)


class SandboxProcesses(Processes):
    """`init` is the sandbox's first process, which is bubblewrap's. The rest are the bot's."""

    def __init__(self, init: int, limits: Limits, scratch_folders: Iterable[str]) -> None:
        self._init = os.open(f"/proc/{init}", os.O_RDONLY)
        super().__init__(os.open("root/proc", os.O_RDONLY, dir_fd=self._init), limits)
        folders = [os.open(f"root{name}", os.O_PATH, dir_fd=self._init) for name in scratch_folders]
        self._scratch = {folder: os.fstatvfs(folder) for folder in folders}
        """The room in each folder before the bot began."""

    def kill(self) -> None:
        send_signal(self._init, signal.SIGKILL)  # which ends all the others

    def close(self) -> None:
        super().close()
        for descriptor in (self._init, *self._scratch):
            os.close(descriptor)

    def _pids(self) -> list[str]:
        try:
            names = os.listdir(self._proc)  # noqa: PTH208
        except OSError:
            return []
        return [name for name in filter(str.isdigit, names) if name != "1"]

    def _orphans_ticks(self) -> int:
        return sum(map(int, self._fields("1")[13:15]))

    def _scratch_share(self) -> float:
        share = 0.0
        for folder, before in self._scratch.items():
            now = os.fstatvfs(folder)
            files = (before.f_ffree - now.f_ffree) / (MAX_SCRATCH_FILES + 1)
            share = max(share, files, 1 - now.f_bfree / max(1, before.f_bfree))
        return share
