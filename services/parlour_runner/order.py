"""One of the runner's jobs, as the task that a worker carries out on a core of its own."""

import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

import msgspec

from parlour import ParlourError, Record
from parlour._agent.interface import Agent, BrokenAgent
from parlour._agent.python import PythonAgent
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent, launch_of
from parlour._embedded.table import referee_game
from parlour._embedded.trial import MAX_FAULT_CHARACTERS, try_hand_in
from parlour._embedded.worker_process import Parent
from parlour._house.bots import requested_house_bot
from parlour._protocol.names import house_bot_of, is_player
from parlour._referee.blocks import Block
from parlour._referee.journal import Attendee, GameSpec
from parlour._service.logs import fault_location
from parlour._store.stored_jobs import RunnerJob
from parlour._text import printable
from parlour.messages.submissions import Assignment
from parlour_course.marks import playing
from parlour_course.marks.playing import PlayedBlock
from parlour_runner.connected_seat import ConnectedSeat

MAX_BUILD_FAILURES: Final = 3
"""A bot that built once and now fails to is tried this often, since the machine may be at fault."""

_checked_sandbox: Final = cache(Sandbox.require)


class Finished(NamedTuple):
    logs: dict[str, str]
    record: bytes | None = None
    fault: str | None = None
    """For a trial, why the bot failed."""


class GivenUp(NamedTuple):
    """The job failed through the machine's fault, and is to be done again."""

    reason: str
    did_not_build: bool = False
    attempts: int = 1
    """How many failed attempts it counts as. It is 0 where the job itself cannot be the cause."""


Report: TypeAlias = Finished | PlayedBlock | GivenUp


@dataclass(frozen=True)
class Order:
    job: RunnerJob
    assignment: Assignment
    zips: dict[str, Path]
    """The bot of each account that handed one in."""
    alias: str
    """The game's id for connected bots. Each attempt has its own, so none is taken for another."""
    answer_to: str

    def __call__(self, parent: Parent) -> Report:
        try:
            with own_core():
                if self.job.block:
                    return self._measure(self.job.block)
                return self._play(self.job.spec, parent) if self.job.spec else self._try()
        except ParlourError as error:
            return GivenUp(error.message)
        except Exception as error:  # its message may name a hidden card
            print(fault_location(error), file=sys.stderr)
            return GivenUp(f"the runner met an unexpected {type(error).__name__}")

    @property
    def _sandbox(self) -> Sandbox:
        return replace(_checked_sandbox(), limits=msgspec.convert(self.assignment.limits, Limits))

    def _try(self) -> Finished:
        if not self.zips:
            return Finished({}, fault="it has been erased")
        [(owner, path)] = self.zips.items()
        fault, log = try_hand_in(_bot_in(path), self.assignment, self._sandbox)
        return Finished({owner: log}, fault=fault)

    def _measure(self, block: Block) -> PlayedBlock | GivenUp:
        if house_bot := house_bot_of(block.bot):
            return playing.play(block, BotSpec.parse(house_bot), None)
        if not self.zips:
            return GivenUp("the bot's files are not there", attempts=0)
        [path] = self.zips.values()
        if self.job.failures < MAX_BUILD_FAILURES:
            try:
                launch_of(_bot_in(path), self._sandbox, lambda _: None)
            except ParlourError:
                return GivenUp("a bot that was accepted does not build", did_not_build=True)
        return playing.play(block, _bot_in(path), self._sandbox)

    def _play(self, spec: GameSpec, parent: Parent) -> Finished | GivenUp:
        logs: dict[str, list[str]] = {owner: [] for owner in self.zips}
        with ExitStack() as open_agents:
            agents = [
                open_agents.enter_context(closing(self._agent(spec.game, seat, logs, parent)))
                for seat in spec.seating.seats
            ]
            is_broken = any(isinstance(agent, BrokenAgent) for agent in agents)
            if is_broken and self.job.failures < MAX_BUILD_FAILURES:
                return GivenUp("a bot that was accepted does not build", did_not_build=True)
            record = referee_game(msgspec.structs.replace(spec, started=datetime.now(UTC)), agents)
        texts = {owner: _log_text(lines, record, owner) for owner, lines in logs.items()}
        return Finished(texts, record.to_json())

    def _agent(
        self, game: str, seat: Attendee, logs: dict[str, list[str]], parent: Parent
    ) -> Agent:
        player = seat.name
        if seat.away or not is_player(player):
            return PythonAgent(requested_house_bot)
        if player not in self.job.versions:
            return ConnectedSeat(player, self.alias, self.answer_to, parent)
        if player not in self.zips:
            return BrokenAgent("the submission has been erased")
        bot = _bot_in(self.zips[player])
        return isolated_agent(bot, game, self._sandbox, logs[player].append)


def _bot_in(path: Path) -> BotSpec:
    return BotSpec(str(path), "bot", path, is_stored=True)


def _log_text(lines: list[str], record: Record, player: str) -> str:
    """What a bot printed, and then why it was ejected if it was."""
    faults = (
        f"{fault.contract}: {printable(fault.message, MAX_FAULT_CHARACTERS)}"
        for fault in record.ejections
        if record.players[fault.seat] == player
    )
    return "\n".join([*lines, *faults])
