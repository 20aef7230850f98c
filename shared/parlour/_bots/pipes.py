"""A bot's process, which exchanges lines with its parent."""

import os
import secrets
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Final, TypeAlias

from parlour._bots.building import BUILD_SECONDS, Launch
from parlour._bots.last_error import last_error
from parlour._bots.process_tree import MARK, end_processes
from parlour._bots.streams import Process, open_streams, start_process
from parlour._text import printable

MAX_LINE: Final = 1 << 16
MAX_LOG: Final = 1 << 16
"""How many bytes of a bot's own output are shown in each game."""
EXIT_SECONDS: Final = 1.0
PYTHON_SETTINGS: Final = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
"""These spare a Python program flushing, and give its sets the same order in every run."""

_LOOK_SECONDS: Final = 0.05
_BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"

Log: TypeAlias = Callable[[str], None]


def print_log(label: str) -> Log:
    return lambda text: print(f"[{label}] {text}", file=sys.stderr)


class Child:
    """Lines of standard output that start with `{` may be answers. The rest is the bot's log."""

    def __init__(self, launch: Launch, log: Log) -> None:
        self.last_output = ""
        """The last line that it printed on standard output in this turn, other than an answer."""
        self._errors: deque[str] = deque(maxlen=60)
        self.broken_limit: tuple[str, str] | None = None
        """If it broke a limit of the sandbox, that contract's code and a sentence about it."""
        self._log = log
        self._mark = secrets.token_hex(8)
        self._partial = {True: b"", False: b""}
        """The unfinished line of each open stream. The key is True for standard output."""
        self._lines: deque[bytes] = deque()
        self._logged = self._received = 0
        self._process = self._start(launch)
        self._streams = open_streams(self._process)

    @property
    def has_exited(self) -> bool:
        return True not in self._partial or self._process.poll() is not None

    @property
    def last_error(self) -> str:
        return last_error(list(self._errors))

    def send(self, line: bytes) -> None:
        self._streams.send(line + b"\n")

    def receive(self, deadline: float) -> bytes | None:
        """Return the next line that may be an answer, or None if none comes by the deadline."""
        while not self._lines and True in self._partial and time.monotonic() < deadline:
            # A process of the bot's may hold the pipe open after the bot itself has exited.
            if not self._pump(min(_LOOK_SECONDS, deadline - time.monotonic())) and self.has_exited:
                break
        return self._lines.popleft() if self._lines else None

    def start_game(self) -> None:
        self._logged = self._received = 0
        self._errors.clear()

    def start_turn(self) -> None:
        """Send to the log whatever it printed before it was asked."""
        self._pump(0)
        while self._lines:
            self.log(self._lines.popleft())
        self.last_output = ""

    def end_turn(self) -> None:
        pass

    def log(self, line: bytes, *, is_output: bool = True) -> None:
        text = printable(line.decode(errors="replace").rstrip().expandtabs())
        if text and is_output:
            self.last_output = text
        elif text:
            self._errors.append(text[:500])
        if self._logged <= MAX_LOG:
            self._logged += len(line) + 16
            limit = f"(no more output is shown in this game: the limit is {MAX_LOG} bytes)"
            self._log(text if self._logged <= MAX_LOG else limit)

    def stop(self, seconds: float) -> int | None:
        """Give it `seconds` to exit, and then end it and all that it started.

        Return its exit status, or None if it had to be killed.
        """
        deadline = time.monotonic() + seconds
        self._streams.close_input(deadline)
        while self._partial and time.monotonic() < deadline:
            has_read = self._pump(min(_LOOK_SECONDS, deadline - time.monotonic()))
            if not has_read and self._process.poll() is not None:
                break
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, deadline - time.monotonic()))
        status = self._process.poll()
        self.kill()
        self._process.wait()
        self._pump(0)
        for line in self._lines:
            self.log(line)
        self._streams.close()
        return status

    def kill(self) -> None:
        assert isinstance(self._process, subprocess.Popen)
        end_processes(self._process.pid if self._process.poll() is None else None, self._mark)
        self._process.kill()

    def _start(self, launch: Launch) -> Process:
        environment = PYTHON_SETTINGS | os.environ | launch.environment | {MARK: self._mark}
        return start_process(launch.command, cwd=launch.folder, env=environment)

    def _pump(self, seconds: float) -> bool:
        chunks = self._streams.read(max(0, seconds))
        for is_output, data in chunks:
            self._received += len(data)
            *lines, rest = (self._partial[is_output] + data).split(b"\n")
            if rest and (not data or len(rest) > MAX_LINE):
                lines, rest = [*lines, rest], b""
            self._partial[is_output] = rest
            if not data:
                del self._partial[is_output]
            for line in (each.removeprefix(_BYTE_ORDER_MARK) for each in lines):
                if is_output and line.lstrip().startswith(b"{"):
                    self._lines.append(line)
                else:
                    self.log(line, is_output=is_output)
        return bool(chunks)


def run_to_end(
    start: Callable[[Log], Child], seconds: float = BUILD_SECONDS
) -> tuple[int | None, str]:
    """Run a step of a build, and return its exit status and its output."""
    lines: list[str] = []
    child = start(lines.append)
    status = child.stop(seconds)
    if child.broken_limit:
        return None, "\n".join([*lines, child.broken_limit[1]])
    if status is None:
        lines.append(f"it took over {seconds:g} s")
    return status, "\n".join(lines)
