"""What runs inside a worker. Tasks come pickled on standard input, and results leave likewise."""

import _thread
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias

from parlour.errors import ParlourError


class Done(NamedTuple):
    result: Any
    """What the task returned, or the `ParlourError` that it raised."""


class StillAlive:
    """A worker says this every second, so that one which is frozen can be told from a slow one."""


class Parent:
    """A task's link to the process that gave it out."""

    def __init__(self) -> None:
        self.received: SimpleQueue[Any] = SimpleQueue()
        # The pipes are set aside, so that a stray `print` cannot write to the parent.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._beat, daemon=True).start()

    def send(self, message: object) -> None:
        with self._writing, suppress(OSError):  # `_read` notices that the parent has gone
            self._output.write(pickle.dumps(message))
            self._output.flush()

    def _read(self) -> None:
        try:
            with suppress(EOFError):
                while True:
                    self.received.put(pickle.load(self._input))
        finally:
            _thread.interrupt_main(signal.SIGTERM)
            self.received.put(None)  # which wakes a main thread that is waiting

    def _beat(self) -> None:
        while True:
            time.sleep(1)
            self.send(StillAlive())


Task: TypeAlias = Callable[[Parent], object]


def main() -> None:
    # This raises `KeyboardInterrupt`. An agent would take `SystemExit` for its bot's crash.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        parent = Parent()
        while True:
            if callable(task := parent.received.get()):  # all else was for a task that has ended
                try:
                    parent.send(Done(task(parent)))
                except ParlourError as error:
                    parent.send(Done(error))
