"""Playing a scheduler's games on this machine, on several cores."""

import atexit
import io
import time
from collections.abc import Generator, Sequence
from contextlib import nullcontext, redirect_stderr
from dataclasses import dataclass
from typing import Final, NamedTuple

import psutil
from msgspec.structs import replace

from parlour._agent.interface import Agent
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._bots.starting import isolated_agent
from parlour._embedded.table import referee_game
from parlour._embedded.worker_process import Parent
from parlour._embedded.workers import Workers
from parlour._referee.journal import GameSpec
from parlour._text import printable
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.scheduler import Scheduler

BOT_BYTES: Final = 100 << 20
"""The memory that is allowed for each bot's process, in deciding how many stay alive."""


class Ended(NamedTuple):
    outcome: Outcome
    record: bytes
    log: list[str]
    """What the bots printed, and why any forfeited."""


def play_games(
    scheduler: Scheduler,
    entrants: Sequence[BotSpec],
    field: BotSpec,
    workers: int,
    sandbox: Sandbox | None,
) -> Generator[Ended | None, None, None]:
    """Yield each game as it ends, and None for every second in which none does."""
    bots_kept = psutil.virtual_memory().available // BOT_BYTES // workers
    with Workers() as pool:
        while not scheduler.is_done:
            for fixture in scheduler.begin(time.time(), workers, workers):
                # An entrant keeps its process from seat to seat; the field has one for each seat.
                players = [
                    _Player("field", field, -1 - seat)
                    if number is None
                    else _Player(scheduler.terms.entrants[number].name, entrants[number], number)
                    for seat, number in enumerate(fixture.seats)
                ]
                spec = replace(scheduler.game_spec(fixture), rated=False)
                pool.submit(_Game(spec, fixture, players, sandbox, bots_kept))
            if game := pool.next_result(1):
                scheduler.count(game.outcome, time.time())
            yield game


class _Player(NamedTuple):
    name: str
    bot: BotSpec
    number: int


_agents: Final[dict[_Player, tuple[Agent, list[str]]]] = {}
"""In a worker, the bots that are alive, with their output. The last to play comes last."""


@atexit.register
def _end_bots(kept: int = 0) -> None:
    while len(_agents) > kept:
        _agents.pop(next(iter(_agents)))[0].close()


@dataclass(frozen=True)
class _Game:
    """The task of playing one game in a worker."""

    spec: GameSpec
    fixture: Fixture
    players: list[_Player]
    sandbox: Sandbox | None
    bots_kept: int

    def __call__(self, _: Parent) -> Ended:
        with (
            own_core() if self.sandbox else nullcontext(),
            redirect_stderr(io.StringIO()) as errors,
        ):
            agents = [self._agent_of(player) for player in self.players]
            _end_bots(max(self.bots_kept, len(agents)))
            record = referee_game(self.spec, agents)
        log: list[str] = []
        for player in self.players:
            log += (f"[{player.name}] {line}" for line in _agents[player][1])
            _agents[player][1].clear()
        log += errors.getvalue().splitlines()
        messages = {fault.seat: printable(fault.message) for fault in record.ejections}
        log += (
            f"{record.id}: {self.players[fault.seat].name} forfeits under the contract "
            f"{fault.contract}: {messages[fault.seat]}"
            for fault in record.ejections
        )
        outcome = replace(Outcome.of(self.fixture, record), messages=messages)
        return Ended(outcome, record.to_json(), log)

    def _agent_of(self, player: _Player) -> Agent:
        if player in _agents:
            agent, lines = _agents.pop(player)
        else:
            lines = []
            agent = isolated_agent(player.bot, self.spec.game, self.sandbox, lines.append)
        _agents[player] = agent, lines
        return agent
