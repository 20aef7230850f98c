"""A child's three pipes, read and written without ever blocking its parent."""

import os
import selectors
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from typing import IO, Any, Final, Protocol, TypeAlias, cast

CHUNK_BYTES: Final = 1 << 16

Chunk: TypeAlias = tuple[bool, bytes]
"""Whether it is from standard output, and the bytes. Empty bytes mean the stream's end."""


class Process(Protocol):
    """What a bot's parent needs of a `subprocess.Popen`."""

    @property
    def stdin(self) -> IO[bytes] | None: ...
    @property
    def stdout(self) -> IO[bytes] | None: ...
    @property
    def stderr(self) -> IO[bytes] | None: ...
    def poll(self) -> int | None: ...
    def wait(self, timeout: float | None = None) -> int: ...
    def kill(self) -> None: ...


def start_process(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Start a process in a session of its own, with three unbuffered pipes."""
    options.update(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    return subprocess.Popen(command, bufsize=0, start_new_session=True, **options)


def _pipes(process: Process) -> tuple[IO[bytes], ...]:
    return cast("tuple[IO[bytes], ...]", (process.stdin, process.stdout, process.stderr))


class PolledStreams:
    def __init__(self, process: Process) -> None:
        self._stdin, self._stdout, self._stderr = _pipes(process)
        self._unsent = b""
        self._selector = selectors.PollSelector()
        os.set_blocking(self._stdin.fileno(), False)
        for stream in (self._stdout, self._stderr):
            self._selector.register(stream, selectors.EVENT_READ)

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except (BrokenPipeError, ValueError):
            self._unsent = b""

    def read(self, seconds: float) -> list[Chunk]:
        if self._unsent:
            self.send(b"")
        chunks = []
        for key, _ in self._selector.select(min(seconds, 0.005) if self._unsent else seconds):
            stream = cast("IO[bytes]", key.fileobj)
            chunks.append((stream is self._stdout, stream.read(CHUNK_BYTES)))
            if not chunks[-1][1]:
                self._selector.unregister(stream)
        return chunks

    def close_input(self, deadline: float) -> None:
        while self._unsent and time.monotonic() < deadline:
            self.send(b"")
            time.sleep(0.001)
        self._stdin.close()

    def close(self) -> None:
        self._stdout.close()
        self._stderr.close()


class ThreadedStreams:
    """For Windows, which cannot poll a pipe."""

    def __init__(self, process: Process) -> None:
        stdin, stdout, stderr = _pipes(process)
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._chunks: Queue[Chunk] = Queue(16)
        self._is_closed = False
        threading.Thread(target=self._write, args=[stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[stdout, True], daemon=True).start()
        threading.Thread(target=self._read, args=[stderr, False], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def read(self, seconds: float) -> list[Chunk]:
        with suppress(Empty):
            return [self._chunks.get(timeout=seconds)]
        return []

    def close_input(self, deadline: float) -> None:
        self._unsent.put(b"")

    def close(self) -> None:
        self._is_closed = True
        while self.read(0):  # so that no reader waits for room
            pass

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while data := self._unsent.get():
                while data:
                    data = data[stream.write(data) :]

    def _read(self, stream: IO[bytes], is_output: bool) -> None:
        with suppress(OSError), stream:
            while (data := stream.read(CHUNK_BYTES)) and not self._is_closed:
                self._chunks.put((is_output, data))
        self._chunks.put((is_output, b""))


def open_streams(process: Process) -> PolledStreams | ThreadedStreams:
    return ThreadedStreams(process) if sys.platform == "win32" else PolledStreams(process)
