"""A process of the runner's. It referees one game at a time, on a core of its own."""

import os
import sys
import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from queue import SimpleQueue
from typing import Final

import msgspec

from parlour._agent.interface import Agent, BrokenAgent
from parlour._agent.python import PythonAgent
from parlour._bots.sandbox.agent import SandboxedAgent
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
from parlour._embedded.table import referee_game, trial_games
from parlour._house.bots import requested_house_bot
from parlour._protocol.names import is_player
from parlour._referee.journal import Attendee, GameSpec
from parlour._service.logs import fault_location
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.games import GameNotice
from parlour.record import Record
from parlour.registry import find_game
from parlour_runner.connected_seat import ConnectedSeat
from parlour_runner.worker_messages import (
    Finished,
    FromPlayer,
    GivenUp,
    Order,
    Report,
    StillAlive,
    ToPlayer,
)

MAX_BUILD_FAILURES: Final = 3
"""A bot that once built is taken to fail through the machine's fault, but only so often."""


class Worker:
    def __init__(self) -> None:
        self._received: SimpleQueue[Order | FromPlayer] = SimpleQueue()
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nothing else may write to the runner
        self._writing = threading.Lock()
        self._sandbox: Sandbox | None = None

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._beat, daemon=True).start()
        while True:
            if isinstance(order := self._received.get(), Order):
                try:
                    with own_core():
                        report = self._play(order, order.job.spec) or self._try(order)
                except ParlourError as error:
                    report = GivenUp(error.message)
                except Exception as error:  # its message may name a hidden card
                    print(fault_location(error), file=sys.stderr)
                    report = GivenUp(f"the runner met an unexpected {type(error).__name__}")
                self._write(report)

    def _beat(self) -> None:
        while True:
            time.sleep(1)
            self._write(StillAlive())

    def _read(self) -> None:
        for line in sys.stdin.buffer:
            self._received.put(msgspec.json.decode(line, type=Order | FromPlayer))
        os._exit(0)  # the runner has gone, and the sandboxes end with this process

    def _write(self, report: Report) -> None:
        with self._writing:
            self._output.write(msgspec.json.encode(report) + b"\n")
            self._output.flush()

    def _send(self, player: str, notice: GameNotice) -> None:
        self._write(ToPlayer(player, msgspec.Raw(msgspec.json.encode(notice))))

    def _sandbox_for(self, order: Order) -> Sandbox:
        self._sandbox = self._sandbox or Sandbox.require()
        return replace(self._sandbox, limits=msgspec.convert(order.assignment.limits, Limits))

    def _try(self, order: Order) -> Finished:
        if not order.zips:
            return Finished({}, fault="it has been erased")
        [(owner, path)], terms, lines = order.zips.items(), order.assignment, list[str]()
        game, bot = find_game(terms.game), BotSpec(path, "bot", Path(path))
        setup = game, game.read_players(terms.players), game.read_options(terms.options), terms.time
        try:
            record = trial_games(bot, *setup, self._sandbox_for(order), lines.append)[-1]
        except ParlourError as error:
            if error.code in (ErrorCode.NO_SANDBOX, ErrorCode.MISSING_PROGRAM):
                raise
            fault = error.message.removeprefix(f"{Path(path).name}: ")
            return Finished({owner: "\n".join(lines)}, fault=fault)
        faults = _faults(record, "bot")
        return Finished(
            {owner: "\n".join([*lines, *faults])},
            fault=faults[0].partition(": ")[2] if faults else None,
        )

    def _play(self, order: Order, spec: GameSpec | None) -> Finished | GivenUp | None:
        if spec is None:
            return None
        logs: dict[str, list[str]] = {owner: [] for owner in order.zips}
        with ExitStack() as open_agents:
            agents = [
                open_agents.enter_context(closing(self._agent(order, seat, logs)))
                for seat in spec.seating.seats
            ]
            is_broken = any(isinstance(it, BrokenAgent) for it in agents)
            if is_broken and order.job.failures < MAX_BUILD_FAILURES:
                return GivenUp("a bot that was accepted does not build", did_not_build=True)
            record = referee_game(msgspec.structs.replace(spec, started=datetime.now(UTC)), agents)
        texts = {it: "\n".join([*lines, *_faults(record, it)]) for it, lines in logs.items()}
        return Finished(texts, record.to_json())

    def _agent(self, order: Order, seat: Attendee, logs: dict[str, list[str]]) -> Agent:
        player = seat.name
        if seat.away or not is_player(player):
            return PythonAgent(requested_house_bot)
        if player not in order.job.versions:
            return ConnectedSeat(player, order, self._send, self._received)
        if player not in order.zips:
            return BrokenAgent("the submission has been erased")
        bot = BotSpec(order.zips[player], "bot", Path(order.zips[player]))
        agent = isolated_agent(bot, order.job.game, self._sandbox_for(order), logs[player].append)
        if isinstance(agent, SandboxedAgent):
            agent.sandboxes_ahead = 0
        return agent


def _faults(record: Record, player: str) -> list[str]:
    own = (it for it in record.ejections if record.players[it.seat] == player)
    return [f"{it.contract}: {printable(it.message, 1000)}" for it in own]


if __name__ == "__main__":
    Worker().run()
