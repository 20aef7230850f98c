"""One of the games that a runner has in play at once, with the worker process that plays it."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec

from parlour._amqp.bus import Bus
from parlour._protocol.routes import to_inbox
from parlour.messages.games import GameCommand, GameNotice
from parlour_runner.jobs import ATTEMPTS_BEFORE_VERDICT
from parlour_runner.worker_messages import Finished, FromPlayer, GivenUp, Order, Report, ToPlayer

MAX_LINE_BYTES: Final = 64 << 20
SILENCE_SECONDS: Final = 30.0
"""A worker that has said nothing for so long is frozen."""
TRIAL_SECONDS: Final = 600.0
TRIAL_MOVES: Final = 5000
"""A trial is stuck once it has taken those seconds, and the clock's time for so many moves."""

_reports: Final = msgspec.json.Decoder(Report)
_notices: Final = msgspec.json.Decoder(GameNotice)


class Slot:
    """`on_report` is called once `report` is set."""

    def __init__(self, bus: Bus, folder: Path, on_report: Callable[[], None]) -> None:
        self.order: Order | None = None
        self.report: Finished | GivenUp | None = None
        self.has_connected_bot = False
        """Whether its game has sent anything to a bot that is connected to the hall."""
        self._bus, self._folder, self._on_report = bus, folder, on_report
        self._process: asyncio.subprocess.Process | None = None
        self._reading: asyncio.Task[None] | None = None

    async def begin(self, order: Order) -> None:
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "parlour_runner.worker"),
                env=_without_secrets() | {"PARLOUR_BOT_CACHE": str(self._folder)},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=MAX_LINE_BYTES,
            )
        self.order, self.report, self.has_connected_bot = order, None, False
        self._write(order)
        self._reading = asyncio.create_task(self._watch(self._process, order))

    def relay(self, player: str, message: GameCommand) -> None:
        if self.order and self.order.job.spec and message.game_id == self.order.alias:
            seated = (it.name for it in self.order.job.spec.seating.seats)
            if player in seated and player not in self.order.job.versions:
                self._write(FromPlayer(player, message))

    def free(self) -> None:
        self.order = self.report = None

    async def stop(self) -> None:
        """Ends the worker, and with it any game that it plays."""
        self.free()
        if self._reading:
            self._reading.cancel()
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def _write(self, line: Order | FromPlayer) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(msgspec.json.encode(line) + b"\n")

    async def _watch(self, process: asyncio.subprocess.Process, order: Order) -> None:
        """However the worker fails, there is a report."""
        seconds = TRIAL_SECONDS + TRIAL_MOVES * order.assignment.time.move
        limit = asyncio.timeout(None if order.job.spec else seconds)
        try:
            async with limit:
                report = await self._read(process)
        except (ValueError, OSError):  # a timeout is an OSError
            self._process, report = None, GivenUp("the runner's worker died or froze")
            if limit.expired():
                report = GivenUp("its trial never ended", attempts=ATTEMPTS_BEFORE_VERDICT)
            with suppress(ProcessLookupError):
                process.kill()
        self.report = report
        self._on_report()

    async def _read(self, process: asyncio.subprocess.Process) -> Finished | GivenUp:
        assert process.stdout is not None
        connection = self._bus.connections
        while True:
            async with asyncio.timeout(SILENCE_SECONDS):
                report = _reports.decode(await process.stdout.readline())
            if isinstance(report, Finished | GivenUp):
                break
            if isinstance(report, ToPlayer):
                self._bus.post(to_inbox(report.player), _notices.decode(report.message))
                self.has_connected_bot = True
        was_connected = self._bus.is_connected and connection == self._bus.connections
        if self.has_connected_bot and not was_connected:
            return GivenUp("the broker was away, so a connected bot could not answer")
        return report


def _without_secrets() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("PARLOUR_") and name.endswith(("_URL", "_PASSWORD")))
    }
