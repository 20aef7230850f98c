"""A table of bots under the referee, with one seat left to the caller."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Final, TypeAlias

import msgspec

from parlour._agent.interface import Agent
from parlour._bots.spec import BotSpec
from parlour._house.bots import default_bot, find_house_bot
from parlour._protocol.view_builder import ViewBuilder
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee
from parlour._text import printable
from parlour.envs._agents import CallableOpponent, ProcessOpponent
from parlour.envs._task import Task
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.game import Score
from parlour.luck import game_secret
from parlour.messages.games import GameEnded, Play, YourTurn, YouWereEjected
from parlour.turn import Bot, Turn

Opponents: TypeAlias = str | Bot | Sequence[str | Bot] | None

NOW: Final = 0.0
"""The referee's clock stands still, so that the learner may take any time."""


def agents_for(task: Task, opponents: Opponents) -> list[Agent]:
    wanted = task.players - 1
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        opponents = [default_bot(task.game) if opponents is None else opponents] * wanted
    if len(opponents) != wanted:
        raise ParlourError(
            ErrorCode.BAD_PLAYERS, f"{wanted} opponents are needed, not {len(opponents)}"
        )
    return [_agent(task, opponent) for opponent in opponents]


def _agent(task: Task, opponent: str | Bot) -> Agent:
    if isinstance(opponent, str):
        spec = BotSpec.parse(opponent)
        if spec.is_house:
            return CallableOpponent(find_house_bot(task.game, spec.label))
        return ProcessOpponent(spec)
    if not callable(getattr(opponent, "play", opponent)):
        shown = printable(repr(opponent), 40)
        raise ParlourError(ErrorCode.UNKNOWN_BOT, f"{shown} is neither a bot nor the name of one")
    return CallableOpponent(opponent)


class OpenSeat:
    """One game. `opponents` sit in order from the open seat's left."""

    def __init__(self, task: Task, seat: int, opponents: Sequence[Agent], seed: int) -> None:
        self.seat = seat
        self._agents = {
            (seat + step) % task.players: agent for step, agent in enumerate(opponents, 1)
        }
        self._builder: ViewBuilder | None = None
        self._referee = Referee(
            GameSpec(
                id=f"{seed:x}",
                game=task.game.name,
                options=msgspec.to_builtins(task.options),
                seating=Seating([Attendee(str(each)) for each in range(task.players)]),
                secret=game_secret(str(seed)),
                started=datetime.now(UTC),
            )
        )
        self._referee.resume()

    @property
    def score(self) -> Score:
        return self._referee.match.state.scores()[self.seat]

    def next_turn(self) -> Turn[Any] | None:
        """Let the bots play up to the open seat's turn. None if the game ends first."""
        while outgoing := self._referee.take_messages():
            for _, message in outgoing:
                if message.seat != self.seat:
                    self._deliver(message, self._agents[message.seat or 0])
                elif isinstance(message, YourTurn):
                    self._builder = ViewBuilder.follow(self._builder, message)
                    return Turn(message, self._builder)
        return None

    def play(self, move: str) -> None:
        self._referee.match.state.check(move)
        self._referee.clock.start(NOW)
        self._referee.play(str(self.seat), self._referee.match.turn, move, NOW)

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
            raise ParlourError(
                ErrorCode.BAD_BOT,
                f"the bot in seat {message.seat} broke the contract {message.contract}: "
                f"{message.message}",
            )
        elif isinstance(message, YourTurn):
            sender, answer = str(message.seat), agent.answer(message)
            self._referee.clock.start(NOW)
            if isinstance(answer, Play):
                self._referee.play(sender, answer.turn, answer.move, NOW)
            else:
                self._referee.breach(sender, answer.turn, answer.contract, answer.message, NOW)
