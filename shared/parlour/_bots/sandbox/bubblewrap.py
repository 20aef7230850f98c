"""A bot's process under bubblewrap, and what that sandbox holds."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Any, Final

import msgspec

from parlour._bots.building import Launch
from parlour._bots.pipes import Log
from parlour._bots.sandbox import runtime
from parlour._bots.sandbox.confined import ConfinedChild, folder_bytes
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.system_calls import seccomp_filter
from parlour._bots.sandbox.watch import Processes, SandboxProcesses, libc
from parlour._bots.streams import Process, start_process
from parlour._system.cache import cache_folder
from parlour.errors import ErrorCode, ParlourError

HOME: Final = "/bot"
SCRATCH_FOLDERS: Final = ("/tmp", "/dev/shm")
SEAL: Final = (
    "--remount-ro",
    "/proc",
    "--remount-ro",
    "/dev",
    "--remount-ro",
    "/",
    "--chdir",
    HOME,
)
"""Bubblewrap's arguments that follow the last mount.

If root starts the sandbox, Linux lets a bot change the host's settings in a writable /proc/sys.
"""

_ORIGINAL: Final = "/original"
_ISOLATION: Final = (
    *("--unshare-all", "--unshare-user", "--new-session", "--cap-drop", "ALL"),
    *("--hostname", "sandbox", "--uid", str(runtime.USER_ID), "--gid", str(runtime.USER_ID)),
)
_ADDR_NO_RANDOMIZE: Final = 0x40000


class BubblewrapChild(ConfinedChild):
    """A build writes to the launch's own folder. A bot gets a copy, which is thrown away."""

    def __init__(
        self, bubblewrap: str, limits: Limits, launch: Launch, log: Log, *, is_build: bool
    ) -> None:
        self._bubblewrap, self._is_build = bubblewrap, is_build
        super().__init__(limits, launch, log)

    def kill(self) -> None:
        super().kill()
        self._info.close()

    def _find_processes(self, greeting: bytes) -> Processes:
        folders = SCRATCH_FOLDERS if self._is_build else (*SCRATCH_FOLDERS, HOME)
        return SandboxProcesses(first_process(self._info.readall()), self._limits, folders)

    def _start(self, launch: Launch) -> Process:
        # A file that the bot's own build made unreadable is no fault of the machine's.
        copy = ":" if self._is_build else f"cp -R {_ORIGINAL}/. {HOME} 2>/dev/null"
        gated = self._gated(launch, f'{copy}; cd "{HOME}/$PARLOUR_FOLDER" 2>/dev/null')
        words = self._arguments(launch)
        try:
            with starting(words) as (command, options, self._info):
                return start_process([*command, *gated], **options)
        except OSError as error:
            raise ParlourError(ErrorCode.NO_SANDBOX, f"bubblewrap did not start: {error}") from None

    def _arguments(self, launch: Launch) -> list[str]:
        words = [*walls(self._bubblewrap, launch.command[0], self._limits)]
        words += "--disable-userns", "--die-with-parent"
        for folder, size in folder_sizes(launch, self._limits).items():
            if folder == HOME and self._is_build:
                words += "--bind", str(launch.root), HOME
            else:
                words += "--size", str(size), "--tmpfs", folder
        if launch.root and not self._is_build:
            words += "--ro-bind", str(launch.root), _ORIGINAL
        variables = launch.environment | {"PARLOUR_FOLDER": str(inner_folder(launch))}
        return [*words, *SEAL, *_setting(variables)]


def walls(bubblewrap: str, program: str, limits: Limits) -> tuple[str, ...]:
    """The start of bubblewrap's command: all that is the same for each bot with these limits."""
    words = [bubblewrap, *_ISOLATION, *runtime.runtime_mounts(program, limits)]
    words += "--proc", "/proc", "--dev", "/dev", *runtime.machine_mounts(limits.memory_mb)
    for table in sorted(cache_folder(".").glob("poker-tables-*.bin")):
        words += "--ro-bind", str(table), f"/cache/{table.name}"
    return *words, *_setting(runtime.environment(limits))


def _setting(variables: dict[str, str]) -> list[str]:
    return [word for key, value in variables.items() for word in ("--setenv", key, value)]


@contextmanager
def starting(words: Sequence[str]) -> Iterator[tuple[list[str], dict[str, Any], FileIO]]:
    """Yield bubblewrap's command, the options to start it with, and the file of its report."""
    (info, info_end), (rules, rules_end) = os.pipe(), os.pipe()
    os.write(rules_end, seccomp_filter())
    os.close(rules_end)
    command = [*words, "--info-fd", str(info_end), "--seccomp", str(rules)]
    try:
        with fixed_addresses():
            yield command, {"env": {}, "cwd": "/", "pass_fds": (info_end, rules)}, FileIO(info)
    finally:
        os.close(info_end)
        os.close(rules)


def first_process(report: bytes) -> int:
    """The number that a sandbox's first process has on the host."""
    return int(msgspec.json.decode(report)["child-pid"])


def folder_sizes(launch: Launch, limits: Limits) -> dict[str, int]:
    """The folders that a bot may write to, each with its size in bytes."""
    scratch = limits.scratch_mb << 20
    files = folder_bytes(launch.root, os.sysconf("SC_PAGE_SIZE")) if launch.root else 0
    return dict.fromkeys(SCRATCH_FOLDERS, scratch) | {HOME: files + scratch}


def inner_folder(launch: Launch) -> Path:
    """The folder in which the bot runs, relative to the one that holds all its files."""
    return launch.folder.relative_to(launch.root) if launch.folder and launch.root else Path()


@contextmanager
def fixed_addresses() -> Iterator[None]:
    """What this thread starts meanwhile has the same layout in memory in every run.

    Python orders a set of objects by their addresses, so a bot would otherwise not repeat.
    """
    before = libc().personality(0xFFFFFFFF)
    libc().personality(before | _ADDR_NO_RANDOMIZE)
    try:
        yield
    finally:
        libc().personality(before)
