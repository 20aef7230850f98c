"""A Python bot's sandbox, copied from a template and seen from outside."""

import os
import re
import socket
import subprocess
import threading
import weakref
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Final

import msgspec

from parlour._bots.building import Launch
from parlour._bots.pipes import Log
from parlour._bots.sandbox import bubblewrap, runtime
from parlour._bots.sandbox.confined import MAX_OPEN_FILES, ConfinedChild
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.watch import Processes, SandboxProcesses
from parlour._bots.streams import Process
from parlour.errors import ErrorCode, ParlourError

_TEMPLATES_KEPT: Final = 8
_KILLED: Final = 128 + 9
"""The exit status of a sandbox that was ended from outside."""
_IMPORTS_NUMPY: Final = re.compile(rb"^(import|from) numpy\b", re.MULTILINE)


def fork_sandbox(program: str, limits: Limits, launch: Launch, log: Log) -> ConfinedChild | None:
    """Return a sandbox that is ready, or None if this machine lets no template make one.

    Some AppArmor profiles allow bubblewrap its namespaces, but allow none inside them.
    """
    assert launch.root is not None
    modules = ("numpy",) if "numpy" in limits.packages and _imports_numpy(launch.root) else ()
    game = launch.environment.get("PARLOUR_GAME", "")
    template = _template(bubblewrap.walls(program, runtime.python(), limits), game, modules)
    if template.is_barred:
        return None
    child = _ForkedChild(template, limits, launch, log)
    try:
        child.wait_until_ready()
    except ParlourError:
        if template.has_worked:
            raise
        template.is_barred = True
        return None
    template.has_worked = True
    return child


@lru_cache(1024)
def _imports_numpy(folder: Path) -> bool:
    """Importing NumPy takes as long as starting Python, so such a bot's template has done that."""
    with suppress(OSError, RecursionError):
        sources = (
            path for path in folder.rglob("*.py") if not path.is_symlink() and path.is_file()
        )
        return any(_IMPORTS_NUMPY.search(_start_of(path)) for path in sources)
    return False


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 14)


class _Template:
    """Serves every bot of one game that has the same limits. It ends when this process does."""

    def __init__(self, walls: tuple[str, ...], game: str, modules: tuple[str, ...]) -> None:
        from parlour._bots.sandbox import template  # which only Linux can import

        self.has_worked = self.is_barred = False
        self._command = [
            *walls,
            *("--as-pid-1", "--bind", "/proc", template.HOST_PROC, "--dir", "/tmp"),
            *("--dir", bubblewrap.HOME, *bubblewrap.SEAL, "--setenv", "PARLOUR_GAME", game),
        ]
        self._program = runtime.python(), "-P", "-m", template.__name__, *modules
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def copy(self, request: bytes, descriptors: list[int]) -> None:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = self._start()
            os.sched_setaffinity(self._pid, os.sched_getaffinity(0))  # the core of the bot's game
            socket.send_fds(self._requests, [request], descriptors)
            assert self._process.stdin is not None
            self._process.stdin.write(b".")

    def _start(self) -> subprocess.Popen[bytes]:
        self._requests, other_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with other_end, bubblewrap.starting(self._command) as (command, options, info):
            options |= {"stdin": subprocess.PIPE, "stdout": other_end, "stderr": subprocess.DEVNULL}
            command += self._program
            process = subprocess.Popen(command, bufsize=0, start_new_session=True, **options)
        weakref.finalize(self, _end, self._requests, process)
        with info:
            self._pid = bubblewrap.first_process(info.readall())
        return process


_template: Final = lru_cache(_TEMPLATES_KEPT)(_Template)


def _end(requests: socket.socket, process: subprocess.Popen[bytes]) -> None:
    requests.close()
    process.communicate()


class _ForkedChild(ConfinedChild):
    def __init__(self, template: _Template, limits: Limits, launch: Launch, log: Log) -> None:
        self._template = template  # which is kept alive, since its end would end the bot
        super().__init__(limits, launch, log)

    def _find_processes(self, greeting: bytes) -> Processes:
        folders = *bubblewrap.SCRATCH_FOLDERS, bubblewrap.HOME
        return SandboxProcesses(bubblewrap.first_process(greeting), self._limits, folders)

    def _start(self, launch: Launch) -> Process:
        from parlour._bots.sandbox.template import Request

        assert launch.root is not None
        request = Request(
            sizes=bubblewrap.folder_sizes(launch, self._limits),
            home=bubblewrap.HOME,
            folder=str(bubblewrap.inner_folder(launch)),
            arguments=list(launch.command[-2:]),
            environment=launch.environment,
            max_open_files=MAX_OPEN_FILES,
            max_threads=self._max_threads,
        )
        try:
            return _Copy(self._template, msgspec.json.encode(request), launch.root)
        except (OSError, ValueError) as error:
            raise ParlourError(ErrorCode.NO_SANDBOX, f"no sandbox started: {error}") from None


class _Copy:
    """Stands for a `Popen`, although the process is the template's child and not this one's."""

    def __init__(self, template: _Template, request: bytes, folder: Path) -> None:
        self._link, other_end = socket.socketpair()
        self._status: int | None = None
        (stdin, to_stdin), (from_stdout, stdout), (from_stderr, stderr) = (os.pipe() for _ in "123")
        self.stdin = open(to_stdin, "wb", 0)  # noqa: PTH123, SIM115
        self.stdout, self.stderr = (open(end, "rb", 0) for end in (from_stdout, from_stderr))  # noqa: PTH123, SIM115
        given = [other_end.detach(), stdin, stdout, stderr]
        try:
            given.append(os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
            template.copy(request, given)
        finally:
            for descriptor in given:
                os.close(descriptor)

    def poll(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)
        return None

    def wait(self, timeout: float | None = None) -> int:
        if self._status is None:
            self._link.settimeout(timeout)
            try:
                report = self._link.recv(1)
            except (TimeoutError, BlockingIOError):
                raise subprocess.TimeoutExpired("the bot", timeout or 0) from None
            self._status = report[0] if report else _KILLED
            self._link.close()
        return self._status

    def kill(self) -> None:
        """Stop waiting for it. Whoever watches the sandbox's processes has ended them."""
        with suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)
