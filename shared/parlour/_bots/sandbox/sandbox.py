"""What a sandbox holds, as bubblewrap's arguments."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, Self

from parlour._bots.building import Launch
from parlour._bots.pipes import PYTHON_SETTINGS, Log, run_to_end
from parlour._bots.sandbox import runtime, system_calls
from parlour._bots.sandbox.confined import ConfinedChild
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.watch import SCRATCH_FOLDERS
from parlour._system.cache import cache_folder
from parlour.errors import ErrorCode, ParlourError

HOME: Final = "/bot"
BUILD_LIMITS: Final = Limits(memory_mb=2048, processes=32, threads=256, scratch_mb=256)

_INSTALL: Final = "install bubblewrap 0.8 or later, as with `sudo apt-get install bubblewrap`"
_ALLOW: Final = (
    "it needs unprivileged user namespaces, which Ubuntu's AppArmor and Docker's default profile "
    "forbid; the manual's page on the sandbox says how to allow them"
)


@dataclass(frozen=True)
class Sandbox:
    bubblewrap: str
    limits: Limits

    @classmethod
    def require(cls, limits: Limits | None = None) -> Self:
        """Return a sandbox that has been seen to start. An error says how to get one."""
        if sys.platform != "linux" or not system_calls.is_supported():
            raise _missing("it needs Linux on x86-64 or Arm 64; use WSL 2 or a virtual machine")
        program = shutil.which(os.environ.get("PARLOUR_BWRAP") or "bwrap")
        if program is None or not _is_new_enough(program):
            raise _missing(_INSTALL)
        sandbox = cls(program, limits or Limits())
        sandbox.limits.require_packages()
        try:
            child = sandbox.start(Launch(("true",)), lambda _: None)
            child.wait_until_ready()
            child.stop(0)
        except ParlourError as error:
            raise _missing(f"{error.message}; {_ALLOW}") from None
        return sandbox

    def start(self, launch: Launch, log: Log) -> ConfinedChild:
        """The bot's own code does not run before `wait_until_ready`."""
        files = ["--ro-bind", str(launch.root), HOME] if launch.root else ["--dir", HOME]
        return self._child(launch, files, self.limits, log)

    def build(self, command: Sequence[str], folder: Path) -> tuple[int | None, str]:
        """The compiler may write to the bot's folder, which is a copy."""
        limits = replace(BUILD_LIMITS, packages=self.limits.packages)

        def start(log: Log) -> ConfinedChild:
            launch = Launch(tuple(command), folder, folder)
            child = self._child(launch, ["--bind", str(folder), HOME], limits, log)
            child.watch_folder(folder)
            child.wait_until_ready()
            return child

        return run_to_end(start)

    def _child(self, launch: Launch, files: list[str], limits: Limits, log: Log) -> ConfinedChild:
        program, *arguments = launch.command
        if program == sys.executable:
            program = runtime.python()
        elif Path(program).is_absolute():
            program = os.path.realpath(program)
        if (name := Path(program).name) in ("java", "javac"):
            flags = "-XX:+UseSerialGC", "-XX:-UsePerfData", f"-Xmx{limits.memory_mb * 3 // 4}m"
            arguments = [*(f"-J{flag}" if name == "javac" else flag for flag in flags), *arguments]
        inside = launch.folder.relative_to(launch.root) if launch.folder and launch.root else "."
        mounts = runtime.runtime_mounts(program, limits.packages)
        words = [self.bubblewrap, *_ISOLATION, *mounts, *files, "--proc", "/proc", "--dev", "/dev"]
        for table in cache_folder(".").glob("poker-tables-*.bin"):
            words += "--ro-bind", str(table), f"/cache/{table.name}"
        for folder in SCRATCH_FOLDERS:
            words += "--size", str(limits.scratch_mb << 20), "--tmpfs", folder
        words += "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", f"{HOME}/{inside}"
        for key, value in (_ENVIRONMENT | launch.environment).items():
            words += "--setenv", key, value
        return ConfinedChild(words, limits, replace(launch, command=(program, *arguments)), log)


_ISOLATION: Final = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--uid", "1000", "--gid", "1000", "--hostname", "sandbox"),
)
_ENVIRONMENT: Final = {
    **PYTHON_SETTINGS,
    "PATH": "/usr/bin:/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONPATH": runtime.LIBRARY,
    "PYTHONDONTWRITEBYTECODE": "1",
    "PARLOUR_CACHE": "/cache",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


def _is_new_enough(bubblewrap: str) -> bool:
    """An old bubblewrap fails on `--disable-userns`, before it comes to `--version`."""
    command = bubblewrap, "--disable-userns", "--version"
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _missing(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.NO_SANDBOX, f"there is no sandbox on this machine: {reason}")
