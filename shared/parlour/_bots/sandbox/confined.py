"""A bot's process under limits. It is stopped between its turns, and watched all the time."""

import os
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Final

from parlour._bots.building import Launch
from parlour._bots.pipes import Child, Log
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.stopwatch import Stopwatch
from parlour._bots.sandbox.watch import Processes, Usage
from parlour._protocol.violations import OUTPUT_LIMIT, PROCESSOR_LIMIT, SCRATCH_LIMIT, TIMEOUT
from parlour.errors import ErrorCode, ParlourError

WATCH_SECONDS: Final = 0.02
SETUP_SECONDS: Final = 60.0
WAKINGS_ALLOWED: Final = 25
"""How often in a game a bot may be found running between its turns."""
MAX_OPEN_FILES: Final = 256

_ULIMITS: Final = (
    f'ulimit -c 0; ulimit -n {MAX_OPEN_FILES}; ulimit -p "$1" 2>/dev/null || ulimit -u "$1"; shift'
)


class ConfinedChild(Child, ABC):
    """A subclass starts the process inside its walls, and finds all that the bot runs there."""

    def __init__(self, limits: Limits, launch: Launch, log: Log) -> None:
        self.processor_seconds = 0.0
        """What all its processes and threads had used when the limits were last checked."""
        self.usage = Usage(0, 0, 0, 0)
        self.is_stopped_at_once = True
        """If this is False, it is stopped only once it has been waiting for a moment."""
        self._limits = limits
        self._max_threads = 2 * limits.threads
        """Linux refuses more than this, which bounds a burst between two checks of the limits."""
        self._written: Path | None = None
        self._stopwatch: Stopwatch | None = None
        self._is_gated = not launch.is_imported
        self._processes: Processes | None = None
        self._lock = threading.Lock()
        self._is_waiting = self._is_stopped = False
        self._wakings = 0
        self._ended = threading.Event()
        super().__init__(launch, log)

    @abstractmethod
    def _find_processes(self, greeting: bytes) -> Processes:
        """`greeting` is the line with which the sandbox said that it is ready."""

    def _gated(self, launch: Launch, preparation: str) -> list[str]:
        """A command that says when the walls stand, and waits until the bot's own code may run."""
        steps = preparation, _ULIMITS, "echo {}", "read _" if self._is_gated else ":", 'exec "$@"'
        return ["sh", "-c", "; ".join(steps), "bot", str(self._max_threads), *launch.command]

    def wait_until_ready(self) -> None:
        """Wait for the sandbox, and let the bot's code run. A failure so far is not the bot's."""
        try:
            if (greeting := self.receive(time.monotonic() + SETUP_SECONDS)) is None:
                raise OSError("the sandbox did not start")
            self._processes = self._find_processes(greeting)
        except (OSError, ValueError) as error:
            self.stop(0.1)
            raise ParlourError(ErrorCode.NO_SANDBOX, self.last_error or str(error)) from None
        threading.Thread(target=self._watch, daemon=True).start()
        if self._is_gated:
            self.send(b"")

    def watch_build(self, folder: Path, stopwatch: Stopwatch) -> None:
        """Limit its time, and count what it writes to this folder of the host's as scratch."""
        self._written, self._stopwatch = folder, stopwatch

    def start_game(self) -> None:
        super().start_game()
        self._wakings = 0

    def start_turn(self) -> None:
        super().start_turn()
        self.resume()

    def resume(self) -> None:
        with self._lock:
            if self._is_stopped and self._processes:
                self._processes.resume()
            self._is_waiting = self._is_stopped = False

    def end_turn(self) -> None:
        with self._lock:
            self._is_waiting = True
            if self.is_stopped_at_once:
                self._stop_processes()

    def is_asleep(self) -> bool:
        with self._lock:
            return self._processes is None or self._processes.is_asleep()

    def check_limits(self, *, is_quick: bool = False) -> None:
        with self._lock:
            if self._processes and not self.broken_limit:
                self.usage = self._processes.measure(is_quick=is_quick)
                self.processor_seconds = self._processes.processor_seconds
                self._break(self._processes.broken_limit(self.usage) or self._overfull())

    def stop(self, seconds: float) -> int | None:
        self.resume()
        return super().stop(seconds)

    def kill(self) -> None:
        self.check_limits()  # a bot that has exited may have left its scratch folder full
        self._ended.set()
        with self._lock:
            if self._processes:
                self._processes.kill()
                self._processes.close()
            self._processes = None
        self._process.kill()

    def _pump(self, seconds: float) -> bool:
        has_read = super()._pump(seconds)
        if self._received > self._limits.output_mb << 20:
            message = f"the bot printed more than {self._limits.output_mb} MB in one game"
            with self._lock:
                self._break((OUTPUT_LIMIT, message))
        return has_read

    def _stop_processes(self) -> None:
        if self._processes:
            self._processes.stop()
        self._is_stopped = True

    def _watch(self) -> None:
        is_awake = True
        while not self._ended.wait(
            WATCH_SECONDS * (1 if is_awake or not self.is_stopped_at_once else 5)
        ):
            with self._lock:
                has_woken = bool(
                    self._is_stopped and self._processes and self._processes.is_any_running()
                )
                is_awake = has_woken or not self._is_stopped
                if is_awake and self._is_waiting:
                    self._stop_processes()
                # On a busy machine a process is slow to stop, but that uses no processor time.
                before = self.processor_seconds
            if is_awake:
                self.check_limits()
            if has_woken and (self.is_stopped_at_once or self.processor_seconds > before):
                self._count_waking()
            if self._stopwatch and (
                limit := self._stopwatch.look(self.processor_seconds, is_asleep=self.is_asleep())
            ):
                with self._lock:
                    self._break((TIMEOUT, f"it took over {limit}"))

    def _count_waking(self) -> None:
        with self._lock:
            self._wakings += 1
            if self._wakings > WAKINGS_ALLOWED:
                self._break((PROCESSOR_LIMIT, "the bot kept running between its turns"))

    def _overfull(self) -> tuple[str, str] | None:
        most = 2 * self._limits.scratch_mb
        if self._written and folder_bytes(self._written) > most << 20:
            return SCRATCH_LIMIT, f"the build wrote more than {most} MB"
        return None

    def _break(self, limit: tuple[str, str] | None) -> None:
        if limit and self._processes and not self.broken_limit:
            self.broken_limit = limit
            self._processes.kill()


def folder_bytes(folder: Path, page: int = 4096) -> int:
    """The room that a folder takes, if each file in it takes whole pages, and at least one."""
    size = 0
    for parent, folders, names in os.walk(folder):
        with suppress(OSError):
            sizes = (os.lstat(f"{parent}/{name}").st_size for name in (*folders, *names))
            size += sum(max(1, -(-each // page)) * page for each in sizes)
    return size
