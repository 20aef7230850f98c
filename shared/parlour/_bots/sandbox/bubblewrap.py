"""A bot's process under bubblewrap, and what that sandbox holds."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import msgspec

from parlour._bots.building import Launch
from parlour._bots.pipes import Log
from parlour._bots.sandbox import runtime
from parlour._bots.sandbox.confined import ConfinedChild, folder_bytes
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.system_calls import seccomp_filter
from parlour._bots.sandbox.watch import Processes, SandboxProcesses, libc
from parlour._bots.streams import start_process
from parlour._system.cache import cache_folder
from parlour.errors import ErrorCode, ParlourError

HOME: Final = "/bot"
SCRATCH_FOLDERS: Final = ("/tmp", "/dev/shm")

_ORIGINAL: Final = "/original"
_ISOLATION: Final = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--hostname", "sandbox"),
    *("--uid", str(runtime.USER_ID), "--gid", str(runtime.USER_ID)),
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

    def _find_processes(self) -> Processes:
        init = msgspec.json.decode(self._info.readall())["child-pid"]
        folders = SCRATCH_FOLDERS if self._is_build else (*SCRATCH_FOLDERS, HOME)
        return SandboxProcesses(init, self._limits, folders)

    def _start(self, launch: Launch) -> subprocess.Popen[bytes]:
        walls = self._walls(launch)
        (info, info_end), (rules, rules_end) = os.pipe(), os.pipe()
        os.write(rules_end, seccomp_filter())
        os.close(rules_end)
        self._info = open(info, "rb", 0)  # noqa: PTH123, SIM115
        descriptors = "--info-fd", str(info_end), "--seccomp", str(rules)
        # A file that the bot's own build made unreadable is no fault of the machine's.
        copy = ":" if self._is_build else f"cp -R {_ORIGINAL}/. {HOME} 2>/dev/null"
        gated = self._gated(launch, f'{copy}; cd "{HOME}/$PARLOUR_FOLDER" 2>/dev/null')
        try:
            with fixed_addresses():
                command = [*walls, *descriptors, *gated]
                return start_process(command, env={}, cwd="/", pass_fds=(info_end, rules))
        except OSError as error:
            raise ParlourError(ErrorCode.NO_SANDBOX, f"bubblewrap did not start: {error}") from None
        finally:
            os.close(info_end)
            os.close(rules)

    def _walls(self, launch: Launch) -> list[str]:
        limits, scratch = self._limits, self._limits.scratch_mb << 20
        words = [self._bubblewrap, *_ISOLATION, *runtime.runtime_mounts(launch.command[0], limits)]
        words += "--proc", "/proc", "--dev", "/dev", *runtime.machine_mounts(limits.memory_mb)
        for table in cache_folder(".").glob("poker-tables-*.bin"):
            words += "--ro-bind", str(table), f"/cache/{table.name}"
        for folder in SCRATCH_FOLDERS:
            words += "--size", str(scratch), "--tmpfs", folder
        if self._is_build:
            words += "--bind", str(launch.root), HOME
        else:
            size = folder_bytes(launch.root, os.sysconf("SC_PAGE_SIZE")) if launch.root else 0
            words += "--size", str(size + scratch), "--tmpfs", HOME
            words += ("--ro-bind", str(launch.root), _ORIGINAL) if launch.root else ()
        words += "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME
        variables = runtime.environment(limits) | launch.environment
        for key, value in (variables | {"PARLOUR_FOLDER": str(inner_folder(launch))}).items():
            words += "--setenv", key, value
        return words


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
