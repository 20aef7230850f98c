"""The agents that play a learner's opponents. Each can be copied and pickled in mid-game."""

import weakref
from functools import partial
from typing import Any

from parlour._agent.interface import Answer, LastNotice
from parlour._agent.python import PythonAgent
from parlour._bots.pipes import Child, print_log
from parlour._bots.process import ProcessAgent
from parlour._bots.spec import BotSpec
from parlour._bots.starting import launch_of
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.games import YourTurn
from parlour.turn import Bot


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
            raise ParlourError(
                ErrorCode.BAD_BOT,
                f"{self._label} did not repeat its moves of this game, so a copy of the "
                "environment cannot play on. Copy it between games, or call reset.",
            )
        return process
