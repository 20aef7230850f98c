"""The opponents that play a `Turn`, and their table. They can be pickled in mid-game."""

import weakref
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Final

import msgspec

from parlour._agent.interface import Agent, Answer, LastNotice
from parlour._agent.python import PythonAgent
from parlour._bots.pipes import Child, print_log
from parlour._bots.process import ProcessAgent
from parlour._bots.spec import BotSpec
from parlour._bots.starting import launch_of
from parlour._protocol.view_builder import ViewBuilder
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee
from parlour.envs._task import Task
from parlour.errors import bad_bot
from parlour.game import Score, View
from parlour.luck import game_secret
from parlour.messages.games import GameEnded, YourTurn, YouWereEjected
from parlour.turn import Bot, Turn

NOW: Final = 0.0
"""The referee's clock stands still, so that the learner may take any time."""


class CallableOpponent(PythonAgent):
    """A house bot, or a function or object of the trainer's own. It runs in this process."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(self._bot_for)
        self._opponent = bot

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loop": None}  # the copy of an async bot makes its own event loop

    def _bot_for(self, _: YourTurn) -> Bot:
        return self._opponent


class ProcessOpponent:
    """A bot from a file or a command. It has its own process, and so cannot disturb the trainer.

    A process cannot be copied, so a copy starts another and gives it this game's turns again.
    """

    def __init__(self, spec: BotSpec) -> None:
        self._label = spec.label
        self._launch = launch_of(spec, None, print_log(spec.label))
        self._process: ProcessAgent | None = None
        self._answered: list[tuple[YourTurn, Answer]] = []
        """The turns of this game so far."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None}

    def answer(self, turn: YourTurn) -> Answer:
        answer = (self._process or self._start()).answer(turn)
        self._answered.append((turn, answer))
        return answer

    def end_game(self, notice: LastNotice) -> None:
        if self._process:
            self._process.end_game(notice)
        self._answered = []

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _start(self) -> ProcessAgent:
        start_child = partial(Child, self._launch, print_log(self._label))
        process = ProcessAgent(start_child, is_imported=self._launch.is_imported, has_clock=False)
        weakref.finalize(self, process.close)  # copies are often dropped without being closed
        self._process = process
        if any(process.answer(turn) != answer for turn, answer in self._answered):
            raise bad_bot(
                f"{self._label} did not repeat its moves of this game, so a copy of the "
                "environment cannot play on. Copy it between games, or call reset."
            )
        return process


class OpenTable:
    """One game, in which the caller answers for every seat that has no agent."""

    def __init__(self, task: Task, agents: Mapping[int, Agent], seed: int) -> None:
        self._agents = agents
        self._builders: dict[int, ViewBuilder] = {}
        spec = GameSpec(
            id=f"{seed:x}",
            game=task.game.name,
            options=msgspec.to_builtins(task.options),
            seating=Seating([Attendee(str(each)) for each in range(task.players)]),
            secret=game_secret(str(seed)),
            started=datetime.now(UTC),
        )
        self._referee = Referee(spec)
        self._referee.resume()

    def scores(self) -> Sequence[Score]:
        return self._referee.match.state.scores()

    def view(self, seat: int) -> View:
        """What an open seat knew at its last turn, or at the end of the game."""
        return self._builders[seat].view

    def next_turn(self) -> Turn[Any] | None:
        """Let the bots play up to an open seat's turn. None if the game ends first."""
        while outgoing := self._referee.take_messages():
            for _, message in outgoing:
                seat = message.seat or 0
                if seat in self._agents:
                    self._deliver(message, self._agents[seat])
                elif isinstance(message, YourTurn | GameEnded):
                    self._builders[seat] = ViewBuilder.follow(self._builders.get(seat), message)
                    if isinstance(message, YourTurn):
                        return Turn(message, self._builders[seat])
        return None

    def play(self, move: str) -> None:
        match = self._referee.match
        match.state.check(move)
        self._referee.clock.start(NOW)
        self._referee.play(str(match.state.actor), match.turn, move, NOW)

    def abandon(self) -> None:
        """End the game where it stands, and tell the bots."""
        self._referee.take_messages()
        self._referee.abort("the learner left it")
        self.next_turn()

    def _deliver(self, message: object, agent: Agent) -> None:
        if isinstance(message, GameEnded):
            agent.end_game(message)
        elif isinstance(message, YouWereEjected):
            agent.end_game(message)
            # A substitute would quietly change what the learner is trained against.
            broken = f"{message.contract}: {message.message}"
            raise bad_bot(f"the bot in seat {message.seat} broke the contract {broken}")
        elif isinstance(message, YourTurn):
            self._referee.clock.start(NOW)
            self._referee.answer(str(message.seat), agent.answer(message), NOW)
