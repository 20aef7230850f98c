"""In place of the sandbox, for root in a container where bubblewrap cannot run: another user.

The bot can read whatever any user can. It can open no socket, so it can tell nobody of its deals.
"""

import atexit
import ctypes
import os
import secrets
import shutil
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import gettempdir, mkdtemp
from typing import Final, Self

import psutil

from parlour._bots.building import Launch
from parlour._bots.pipes import Log
from parlour._bots.sandbox import library, runtime, system_calls
from parlour._bots.sandbox.bubblewrap import fixed_addresses, inner_folder
from parlour._bots.sandbox.confined import ConfinedChild, folder_bytes
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.sandbox.watch import Processes, libc
from parlour._bots.streams import start_process
from parlour._system.cache import cache_folder
from parlour.errors import ErrorCode, ParlourError

USER_IDS: Final = range(61_184, 65_520)
"""Linux keeps these for users that exist only while a process runs."""

_SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2


@dataclass(frozen=True)
class OtherUser(Sandbox):
    """Each start of a bot is a new user with no account, so that no two share anything."""

    @classmethod
    def require(cls, limits: Limits | None = None, private: tuple[Path, ...] = ()) -> Self:
        """Refuse if another user could read or write one of `private`, or read a house bot."""
        if sys.platform != "linux" or os.geteuid() or not (program := shutil.which("setpriv")):
            raise _refused("it needs root on Linux, and the program setpriv")
        if not _can_filter():
            raise _refused("it needs a kernel with seccomp, on x86-64 or Arm 64")
        walls = cls(program, limits or Limits())
        walls.limits.require_packages()
        house = () if walls.limits.house_bots else library.house_files().values()
        for path in (*private, *house):
            if walls._succeeds("test", "-r", str(path), "-o", "-w", str(path)):
                raise _refused(f"any user can reach {path}; keep it in a folder of mode 700")
        if not walls._succeeds("env", runtime.python(), "-c", ""):
            raise _refused(f"only root can run {runtime.python()}")
        return walls

    def _succeeds(self, *command: str) -> bool:
        words = *_as_user(self.program, USER_IDS[0]), *command
        return subprocess.run(words, cwd="/", capture_output=True, check=False).returncode == 0

    def _forked(self, launch: Launch, log: Log) -> None:
        """A template needs namespaces, as bubblewrap does."""

    def _child(self, launch: Launch, limits: Limits, log: Log, *, is_build: bool) -> ConfinedChild:
        return _UserChild(self.program, limits, launch, log, is_build=is_build)


class _UserChild(ConfinedChild):
    def __init__(
        self, setpriv: str, limits: Limits, launch: Launch, log: Log, *, is_build: bool
    ) -> None:
        self._setpriv, self._built = setpriv, launch.root if is_build else None
        self._user, self._home = _new_user()
        super().__init__(limits, launch, log)

    def kill(self) -> None:
        super().kill()
        if self._built and self._home.exists():
            shutil.rmtree(self._built)
            _copy(self._home / "bot", self._built, 0)
        shutil.rmtree(self._home, ignore_errors=True)

    def _find_processes(self, greeting: bytes) -> Processes:
        return _UserProcesses(self._user, self._home, self._limits)

    def _start(self, launch: Launch) -> subprocess.Popen[bytes]:
        home = self._home
        if launch.root:
            _copy(launch.root, home / "bot", self._user)
        os.chown(home, self._user, self._user)
        variables = runtime.environment(self._limits, str(_public_copy(self._limits)))
        variables |= launch.environment | {"HOME": str(home), "TMPDIR": str(home)}
        variables["PARLOUR_FOLDER"] = str(home / "bot" / inner_folder(launch))
        gated = self._gated(launch, 'umask 077; cd "$PARLOUR_FOLDER" 2>/dev/null')
        with fixed_addresses():
            command = [*_as_user(self._setpriv, self._user), *gated]
            return start_process(command, env=variables, cwd=home, preexec_fn=_filter_loader())


class _UserProcesses(Processes):
    def __init__(self, user: int, home: Path, limits: Limits) -> None:
        super().__init__(os.open("/proc", os.O_RDONLY), limits)
        self._user, self._home, self._bytes_before = user, home, folder_bytes(home)

    def kill(self) -> None:
        self.stop()  # so that none starts another meanwhile
        self._signal(self._stopped, signal.SIGKILL)
        deadline = time.monotonic() + 10
        while not self.is_asleep() and time.monotonic() < deadline:
            time.sleep(0.001)

    def _pids(self) -> list[str]:
        found = []
        for name in filter(str.isdigit, os.listdir(self._proc)):  # noqa: PTH208
            with suppress(OSError):
                if os.stat(name, dir_fd=self._proc).st_uid == self._user:
                    found.append(name)
        return found

    def _scratch_share(self) -> float:
        return (folder_bytes(self._home) - self._bytes_before) / (self._limits.scratch_mb << 20)


def _new_user() -> tuple[int, Path]:
    """Return a user id that nothing uses, and its home folder, which reserves it."""
    taken = {process.info["uids"].real for process in psutil.process_iter(["uids"])}
    while True:
        if (user := secrets.choice(USER_IDS)) not in taken:
            with suppress(FileExistsError):
                (home := Path(gettempdir(), f"parlour-bot-{user}")).mkdir(mode=0o700)
                return user, home


def _as_user(setpriv: str, user: int) -> tuple[str, ...]:
    ids = f"--reuid={user}", f"--regid={user}", "--clear-groups"
    return setpriv, *ids, "--no-new-privs", "--pdeathsig=KILL"


def _filter_loader() -> Callable[[], None]:
    """Return what a new process calls to put itself under the sandbox's filter, with no sockets."""
    code, prctl = system_calls.seccomp_filter(denies_sockets=True), libc().prctl

    def load() -> None:
        kept = ctypes.create_string_buffer(code)
        program = struct.pack("HP", len(code) // 8, ctypes.addressof(kept))
        if prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(_SET_SECCOMP, _FILTER_MODE, program, 0, 0):
            raise OSError

    return load


def _can_filter() -> bool:
    with suppress(subprocess.SubprocessError):
        if system_calls.is_supported():
            return not subprocess.run("true", preexec_fn=_filter_loader(), check=False).returncode
    return False


def _copy(source: Path, target: Path, owner: int) -> None:
    """Root must never follow a link that a bot made, nor keep a bot's set-user-id bit."""
    if source.is_symlink() or not source.is_dir():
        target.mkdir()
        return
    commands = ("cp", "-RPT", "--", source, target), ("chown", "-RhP", f"{owner}:{owner}", target)
    for command in commands:
        subprocess.run(command, check=True)


@cache
def _public_copy(limits: Limits) -> Path:
    """A folder that any user can read, with what a sandbox shows of Parlour and its packages."""
    root = Path(mkdtemp(prefix="parlour-library-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    shown = {runtime.PROGRAMS: runtime.programs_folder()}
    shown[runtime.LIBRARY] = library.library_folder(limits.packages)
    replaced = () if limits.house_bots else library.replacements()
    for name, path in (*library.allowed_modules(limits.packages).items(), *replaced):
        shown[f"{runtime.LIBRARY}/{name}"] = path
    shown |= {f"/cache/{path.name}": path for path in cache_folder(".").glob("poker-tables-*.bin")}
    for name, path in shown.items():
        (target := Path(f"{root}{name}")).parent.mkdir(exist_ok=True)
        if path.is_dir():
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(path, target)
        else:
            shutil.copy2(path, target)
    subprocess.run(["chmod", "-R", "go=u,go-w", root], check=True)
    return root


def _refused(reason: str) -> ParlourError:
    return ParlourError(ErrorCode.NO_SANDBOX, f"bots cannot run as another user: {reason}")
