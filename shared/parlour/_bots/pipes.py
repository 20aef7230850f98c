"""A child process that exchanges lines with its parent, and can never block it."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Final, cast

from parlour._text import printable

MAX_LINE: Final = 1 << 16
MAX_LOG: Final = 1 << 16
"""Bytes of a bot's own output that are shown in each game."""
_EXIT_SECONDS: Final = 1.0


class Child:
    """Lines of standard output that start with `{` are answers. The rest is the bot's log."""

    def __init__(self, command: Sequence[str], label: str) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
        )
        streams = self._process.stdin, self._process.stdout, self._process.stderr
        self._stdin, self._stdout, self._stderr = cast("tuple[IO[bytes], ...]", streams)
        self._label = label
        self._unsent = b""
        self._partial = {self._stdout: b"", self._stderr: b""}
        self._answers: deque[bytes] = deque(maxlen=16)
        self._logged = 0
        self._selector = selectors.PollSelector()
        os.set_blocking(self._stdin.fileno(), False)
        for stream in self._partial:
            self._selector.register(stream, selectors.EVENT_READ)

    @property
    def has_exited(self) -> bool:
        return self._stdout not in self._partial or self._process.poll() is not None

    def send(self, line: bytes) -> None:
        self._unsent += line + b"\n"
        self._write()

    def receive(self, deadline: float) -> bytes | None:
        """The next answer, or None if the child exits or the deadline passes first."""
        while not self._answers and self._stdout in self._partial and self._pump(deadline):
            pass
        return self._answers.popleft() if self._answers else None

    def start_game(self) -> None:
        self._pump(time.monotonic() + 0.001)
        self._answers.clear()
        self._logged = 0

    def stop(self, *, gently: bool) -> int:
        """End the child and all that it started, and return its exit status."""
        deadline = time.monotonic() + (_EXIT_SECONDS if gently else 0.01)
        while self._unsent and self._pump(deadline):
            pass
        self._unsent = b""
        self._stdin.close()
        while self._partial and self._pump(deadline):
            pass
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, deadline - time.monotonic()))
        self.kill()
        self._stdout.close()
        self._stderr.close()
        return self._process.wait()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _pump(self, deadline: float) -> bool:
        timeout = deadline - time.monotonic()
        if timeout <= 0:
            return False
        self._write()
        for key, _ in self._selector.select(min(timeout, 0.005) if self._unsent else timeout):
            self._read(cast("IO[bytes]", key.fileobj))
        return True

    def _write(self) -> None:
        if self._unsent:
            try:
                self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
            except BrokenPipeError:
                self._unsent = b""

    def _read(self, stream: IO[bytes]) -> None:
        data = stream.read(MAX_LINE)
        *lines, rest = (self._partial[stream] + data).split(b"\n")
        if rest and (not data or len(rest) > MAX_LINE):
            lines, rest = [*lines, rest], b""
        self._partial[stream] = rest
        if not data:
            self._selector.unregister(stream)
            del self._partial[stream]
        for line in lines:
            if stream is self._stdout and line.startswith(b"{"):
                self._answers.append(line)
            else:
                self._log(line)

    def _log(self, line: bytes) -> None:
        if self._logged <= MAX_LOG:
            self._logged += len(line) + len(self._label) + 4
            text = printable(line.decode(errors="replace").rstrip().expandtabs())
            if self._logged > MAX_LOG:
                text = f"(no more output is shown in this game: the limit is {MAX_LOG} bytes)"
            print(f"[{self._label}] {text}", file=sys.stderr)
