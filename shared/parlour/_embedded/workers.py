"""Processes that play games, one task at a time. Local tournaments and the runner both use them.

No standard pool both ends a busy worker and notices a dead one.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import IO, Any, Self, TypeVar

from parlour._embedded.worker_process import Done, Parent, StillAlive, Task
from parlour.errors import ErrorCode, ParlourError

T = TypeVar("T")

# A process group of its own keeps Ctrl-C from a worker, so that its parent decides when it stops.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART: dict[str, Any] = {"start_new_session": True}


class Worker:
    """One process. `on_message` is called, from another thread, with all that the worker says.

    That is whatever its task sends, and then `Done`. It is None once the worker has died.
    """

    def __init__(
        self,
        on_message: Callable[["Worker", Any], object],
        environment: Mapping[str, str] = os.environ,
    ) -> None:
        self.last_heard = time.monotonic()
        self._on_message = on_message
        self._unsent: SimpleQueue[object] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {Done.__module__} import main; main()"],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **_APART,
        )
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def send(self, message: object) -> None:
        """Give it a task, or a message for the task that it has. This never waits."""
        self._unsent.put(message)

    def stop(self) -> None:
        """Have it give up its task, end its bots and exit."""
        self._unsent.put(None)

    def kill(self) -> None:
        """End it at once. Only bots in a sandbox are sure to end with it."""
        self._process.kill()
        self.stop()

    def wait(self) -> None:
        self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (message := self._unsent.get()) is not None:
                pickle.dump(message, pipe)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                message = pickle.load(pipe)
                self.last_heard = time.monotonic()
                if not isinstance(message, StillAlive):
                    self._on_message(self, message)
        self._process.wait()
        with suppress(RuntimeError):  # the event loop that was to hear of it has closed
            self._on_message(self, None)


class Workers:
    """Gives each task to an idle worker, or else to a new one. Use it in a `with` block."""

    def __init__(self) -> None:
        self._all: list[Worker] = []
        self._idle: list[Worker] = []
        self._reports: SimpleQueue[tuple[Worker, Done | None]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._all:
            worker.stop()
        for worker in self._all:
            worker.wait()

    def submit(self, task: Task) -> None:
        if not self._idle:
            self._all.append(Worker(lambda worker, report: self._reports.put((worker, report))))
            self._idle.append(self._all[-1])
        self._idle.pop().send(task)

    def results(self, tasks: Iterable[Task], at_once: int) -> Iterator[Any]:
        """Yield each task's result as it ends, and None for each second in which none does."""
        waiting, busy = iter(tasks), 0
        while True:
            for task in islice(waiting, at_once - busy):
                self.submit(task)
                busy += 1
            if not busy:
                return
            result = self.next_result(1)
            busy -= result is not None
            yield result

    def results_in_order(self, calls: Iterable[Callable[[], T]], at_once: int) -> Iterator[T]:
        """Make each call in a worker, and yield the results in the order of the calls."""
        tasks = (partial(_numbered, number, call) for number, call in enumerate(calls))
        ended, due = dict[int, T](), 0
        for number, result in filter(None, self.results(tasks, at_once)):
            ended[number] = result
            while due in ended:
                yield ended.pop(due)
                due += 1

    def next_result(self, seconds: float) -> Any:
        """Return the result of the next task to end, or None if none ends in time."""
        try:
            worker, report = self._reports.get(timeout=seconds)
        except Empty:
            return None
        if report is None:
            raise ParlourError(ErrorCode.WORKER_DIED, "a process that plays games has died")
        self._idle.append(worker)
        if isinstance(report.result, ParlourError):
            raise report.result
        return report.result


def _numbered(number: int, call: Callable[[], T], _: Parent) -> tuple[int, T]:
    return number, call()
