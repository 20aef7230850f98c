"""A bot's process in a sandbox. It is stopped between its turns, and watched all the time."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec

from parlour._bots.building import Launch
from parlour._bots.pipes import Child, Log
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.system_calls import seccomp_filter
from parlour._bots.sandbox.watch import Processes, send_signal
from parlour._bots.streams import start_process
from parlour._protocol.violations import OUTPUT_LIMIT, PROCESSOR_LIMIT, SCRATCH_LIMIT
from parlour.errors import ErrorCode, ParlourError

WATCH_SECONDS: Final = 0.02
SETUP_SECONDS: Final = 60.0
WAKINGS_ALLOWED: Final = 25
"""How often in a game a bot may be found running between its turns."""

# Tells the parent that the sandbox stands, and waits until the bot's own code may run.
_GATE: Final = 'ulimit -c 0; ulimit -n 256; ulimit -p "$1" 2>/dev/null || ulimit -u "$1"; echo {}; '


class ConfinedChild(Child):
    """`bubblewrap` is the command that makes the sandbox. The bot's own is added to it here."""

    def __init__(self, bubblewrap: Sequence[str], limits: Limits, launch: Launch, log: Log) -> None:
        self._bubblewrap = bubblewrap
        self._limits = limits
        self._written: Path | None = None
        self._is_gated = not launch.is_imported
        self._processes: Processes | None = None
        self._lock = threading.Lock()
        self._is_paused = False
        self._ended = threading.Event()
        super().__init__(launch, log)

    def wait_until_ready(self) -> None:
        """Wait for the sandbox, and let the bot's code run. A failure so far is not the bot's."""
        if self._processes is not None:
            return
        try:
            if self.receive(time.monotonic() + SETUP_SECONDS) is None:
                raise OSError("bubblewrap did not start")
            init = msgspec.json.decode(self._info.readall())["child-pid"]
            self._init, self._processes = os.open(f"/proc/{init}", os.O_RDONLY), Processes(init)
        except (OSError, ValueError) as error:
            self.stop(0.1)
            raise ParlourError(ErrorCode.NO_SANDBOX, self.last_error or str(error)) from None
        threading.Thread(target=self._watch, daemon=True).start()
        if self._is_gated:
            self.send(b"")

    def watch_folder(self, folder: Path) -> None:
        """Count what it writes to this folder of the host's against its limit on scratch space."""
        self._written = folder

    def start_turn(self) -> None:
        super().start_turn()
        self.resume()

    def resume(self) -> None:
        with self._lock:
            if self._is_paused and self._processes:
                self._processes.resume()
            self._is_paused = False

    def end_turn(self) -> None:
        with self._lock:
            if self._processes:
                self._processes.stop()
            self._is_paused = True

    def check_limits(self) -> None:
        with self._lock:
            if self._processes and not self.broken_limit:
                self._break(self._processes.broken_limit(self._limits) or self._overfull())

    def stop(self, seconds: float) -> int | None:
        self.resume()
        return super().stop(seconds)

    def kill(self) -> None:
        """Kill the sandbox's first process, which ends all the others."""
        self.check_limits()  # a bot that has exited may have left its scratch folder full
        self._ended.set()
        with self._lock:
            if self._processes:
                send_signal(self._init, signal.SIGKILL)
                os.close(self._init)
                self._processes.close()
            self._processes = None
        self._process.kill()
        self._info.close()

    def _start(self, launch: Launch) -> subprocess.Popen[bytes]:
        (info, info_end), (rules, rules_end) = os.pipe(), os.pipe()
        os.write(rules_end, seccomp_filter())
        os.close(rules_end)
        self._info = open(info, "rb", 0)  # noqa: PTH123, SIM115
        gate = _GATE + ("shift; read _; " if self._is_gated else "shift; ") + 'exec "$@"'
        shell = "sh", "-c", gate, "bot", str(2 * self._limits.threads)
        descriptors = "--info-fd", str(info_end), "--seccomp", str(rules)
        command = [*self._bubblewrap, *descriptors, *shell, *launch.command]
        try:
            return start_process(command, env={}, cwd="/", pass_fds=(info_end, rules))
        except OSError as error:
            raise ParlourError(ErrorCode.NO_SANDBOX, f"bubblewrap did not start: {error}") from None
        finally:
            os.close(info_end)
            os.close(rules)

    def _pump(self, seconds: float) -> bool:
        has_read = super()._pump(seconds)
        if self._received > self._limits.output_mb << 20:
            message = f"the bot printed more than {self._limits.output_mb} MB in one game"
            with self._lock:
                self._break((OUTPUT_LIMIT, message))
        return has_read

    def _watch(self) -> None:
        wakings = 0
        was_awake = False
        while not self._ended.wait(WATCH_SECONDS * (5 if self._is_paused and not was_awake else 1)):
            with self._lock:
                was_awake = bool(
                    self._is_paused and self._processes and self._processes.is_any_running()
                )
                if was_awake and self._processes:
                    self._processes.stop()
                    wakings += 1
                if wakings > WAKINGS_ALLOWED:
                    self._break((PROCESSOR_LIMIT, "the bot kept running between its turns"))
            if was_awake or not self._is_paused:
                self.check_limits()

    def _overfull(self) -> tuple[str, str] | None:
        size = 0
        for parent, folders, names in os.walk(self._written) if self._written else ():
            with suppress(OSError):
                size += sum(
                    max(4096, os.lstat(f"{parent}/{name}").st_size) for name in (*folders, *names)
                )
        most = 2 * self._limits.scratch_mb
        message = f"the build wrote more than {most} MB"
        return (SCRATCH_LIMIT, message) if size > most << 20 else None

    def _break(self, limit: tuple[str, str] | None) -> None:
        if limit and self._processes and not self.broken_limit:
            self.broken_limit = limit
            send_signal(self._init, signal.SIGKILL)
