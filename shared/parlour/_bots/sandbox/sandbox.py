"""The sandbox: whether this machine has one, and starting a bot or its build in it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, Self

from parlour._bots.building import BUILD_SECONDS, Launch
from parlour._bots.pipes import Log, run_to_end
from parlour._bots.sandbox import runtime, system_calls
from parlour._bots.sandbox.bubblewrap import BubblewrapChild
from parlour._bots.sandbox.confined import ConfinedChild
from parlour._bots.sandbox.forked import fork_sandbox
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.stopwatch import Stopwatch
from parlour.errors import ErrorCode, ParlourError

BUILD_LIMITS: Final = Limits(memory_mb=2048, processes=32, threads=256, scratch_mb=256)

_INSTALL: Final = "install bubblewrap 0.8 or later, as with `sudo apt-get install bubblewrap`"
_ALLOW: Final = (
    "it needs unprivileged user namespaces, which Docker's default profile forbids; "
    "the manual's page on the sandbox says how to allow them"
)
_APPARMOR_SWITCH: Final = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_STEP: Final = (
    "AppArmor forbids user namespaces, as it does on Ubuntu; on the host, run "
    "`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`. "
    "The manual's page on the sandbox says how to make that last"
)


def is_barred_by_apparmor() -> bool:
    """The host's setting binds its containers too, even those with `apparmor=unconfined`."""
    with suppress(OSError):
        return _APPARMOR_SWITCH.read_text().strip() == "1"
    return False


@dataclass(frozen=True)
class Sandbox:
    program: str
    """The program that makes the walls."""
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
            sandbox.start(Launch(("true",)), lambda _: None).stop(0)
        except ParlourError as error:
            step = APPARMOR_STEP if is_barred_by_apparmor() else _ALLOW
            raise _missing(f"{error.message}; {step}") from None
        return sandbox

    def start(self, launch: Launch, log: Log) -> ConfinedChild:
        """Return a new sandbox, in which the bot is ready for its first turn."""
        if launch.is_imported and (forked := self._forked(launch, log)):
            return forked
        child = self._child(_inside(launch), self.limits, log, is_build=False)
        child.wait_until_ready()
        return child

    def build(self, command: Sequence[str], folder: Path) -> tuple[int | None, str]:
        """The compiler may write to the bot's folder, which is a copy."""
        limits = replace(
            BUILD_LIMITS, packages=self.limits.packages, house_bots=self.limits.house_bots
        )

        stopwatch = Stopwatch(BUILD_SECONDS)

        def start(log: Log) -> ConfinedChild:
            launch = _inside(Launch(tuple(command), folder, folder))
            child = self._child(launch, limits, log, is_build=True)
            child.watch_build(folder, stopwatch)
            child.wait_until_ready()
            return child

        return run_to_end(start, stopwatch.most_in_all)

    @property
    def build_kind(self) -> str:
        """All that a build can see, so that it serves no sandbox which shows less."""
        return repr((type(self).__name__, self.limits.packages, self.limits.house_bots))

    def _forked(self, launch: Launch, log: Log) -> ConfinedChild | None:
        return fork_sandbox(self.program, self.limits, launch, log)

    def _child(self, launch: Launch, limits: Limits, log: Log, *, is_build: bool) -> ConfinedChild:
        return BubblewrapChild(self.program, limits, launch, log, is_build=is_build)


def _inside(launch: Launch) -> Launch:
    return replace(launch, command=(runtime.inside(launch.command[0]), *launch.command[1:]))


def _is_new_enough(bubblewrap: str) -> bool:
    """An old bubblewrap fails on `--disable-userns`, before it comes to `--version`."""
    command = bubblewrap, "--disable-userns", "--version"
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _missing(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.NO_SANDBOX, f"there is no sandbox on this machine: {reason}")
