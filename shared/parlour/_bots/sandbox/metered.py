"""A bot that plays game after game in one sandbox, and is charged for its processor time."""

import time
from typing import Final

from parlour._agent.interface import NO_MOVE, Answer, LastNotice, breach
from parlour._bots.building import Launch
from parlour._bots.pipes import Child, Log
from parlour._bots.sandbox.agent import ConfinedAgent
from parlour._bots.sandbox.confined import WATCH_SECONDS, ConfinedChild
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.sandbox.watch import Usage
from parlour._protocol.violations import TIMEOUT
from parlour._referee.clock import LAG_SECONDS
from parlour.messages.games import Play, YourTurn

SLEEP_SECONDS: Final = 5.0
"""In a turn, a bot may be asleep or blocked for the time left and this much more."""
WALL_FACTOR: Final = 10
WALL_SECONDS: Final = 30.0
"""However busy the machine is, a turn ends after `WALL_FACTOR` times the time left, plus this."""


class MeteredAgent(ConfinedAgent):
    """Its opponents must have no clock, since it runs on for a moment after each of its turns.

    That spares it being stopped at every move, and the time is charged to its next turn.
    """

    def __init__(self, sandbox: Sandbox, launch: Launch, log: Log) -> None:
        super().__init__(sandbox, launch, log, is_measured=True)
        self._charged = 0.0
        self._mark = 0.0
        """The process's processor time when it was last charged."""
        self._usage: Usage | None = None
        """What it held after its last game, or else after its first move."""
        self._allowed = self._asleep = self._began = self._looked = 0.0
        self._overrun = NO_MOVE

    def clock(self) -> float:
        return self._charged

    def end_game(self, notice: LastNotice) -> None:
        super().end_game(notice)
        if isinstance(child := self._child, ConfinedChild):
            child.check_limits(is_quick=True)
            before, self._usage = self._usage or child.usage, child.usage
            if child.broken_limit or _is_running_out(before, child.usage):
                self._drop()

    def _take(self) -> Child:
        child = self._sandbox.start(self._launch, self._note)
        child.is_stopped_at_once = False
        child.wait_until_ready()
        self._mark, self._usage = 0.0, None
        return child

    def _allow(self, seconds: float) -> None:
        self._allowed, self._asleep = seconds, 0.0
        self._began = self._looked = time.monotonic()

    def _receive(self, child: Child) -> bytes | None:
        assert isinstance(child, ConfinedChild)
        while (line := child.receive(self._looked + WATCH_SECONDS)) is None:
            if child.has_exited or not self._has_time(child):
                break
        return line

    def _has_time(self, child: ConfinedChild) -> bool:
        now = time.monotonic()
        if child.is_asleep():  # a long gap between two looks is the machine's doing
            self._asleep += min(now - self._looked, 5 * WATCH_SECONDS)
        self._looked = now
        most_asleep = self._allowed + SLEEP_SECONDS
        most_in_all = WALL_FACTOR * self._allowed + WALL_SECONDS
        if child.processor_seconds - self._mark > self._allowed + LAG_SECONDS:
            self._overrun = self._out_of_processor_time()
        elif self._asleep > most_asleep:
            self._overrun = f"the bot slept or waited for {most_asleep:g} s, the wall clock's limit"
        elif now - self._began > most_in_all:
            self._overrun = f"no move came within {most_in_all:g} s, the wall clock's limit"
        else:
            return True
        return False

    def _out_of_processor_time(self) -> str:
        return f"no move came within the {self._allowed:g} s of processor time that were left"

    def _conclude(self, child: Child, turn: YourTurn, answer: Answer | None) -> Answer:
        assert isinstance(child, ConfinedChild)
        outcome = super()._conclude(child, turn, answer)
        used, self._mark = child.processor_seconds - self._mark, child.processor_seconds
        self._charged += used
        self._usage = self._usage or child.usage._replace(scratch=0)
        if isinstance(outcome, Play):
            is_late = used > self._allowed + LAG_SECONDS
            return breach(turn, TIMEOUT, self._out_of_processor_time()) if is_late else outcome
        if answer is None and outcome.contract == TIMEOUT:
            return breach(turn, TIMEOUT, self._overrun + outcome.message.removeprefix(NO_MOVE))
        return outcome

    def _where_seconds(self) -> float:
        return SLEEP_SECONDS  # so that the message is the same on a busy machine


def _is_running_out(before: Usage, now: Usage) -> bool:
    """Whether two more games like the last would bring the bot close to a limit.

    A fresh process then keeps a log or a cache, which fits in any one game, from costing a game.
    """
    shares = zip(before, now, strict=True)
    return any(new > old and new + 2 * (new - old) > 0.8 for old, new in shares)
