"""A bot that plays game after game in one sandbox, and is charged for its processor time."""

from parlour._agent.interface import NO_MOVE, Answer, LastNotice, breach
from parlour._bots.building import Launch
from parlour._bots.pipes import Child, Log
from parlour._bots.sandbox.agent import ConfinedAgent
from parlour._bots.sandbox.confined import WATCH_SECONDS, ConfinedChild
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.sandbox.stopwatch import SLEEP_SECONDS, Stopwatch
from parlour._bots.sandbox.watch import Usage
from parlour._protocol.violations import TIMEOUT
from parlour.messages.games import Play, YourTurn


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
        self._stopwatch = Stopwatch(0)
        self._limit_met: str | None = None

    def clock(self) -> float:
        return self._charged

    def end_game(self, notice: LastNotice) -> None:
        super().end_game(notice)
        if isinstance(child := self._child, ConfinedChild):
            child.check_limits(is_quick=True)
            before, self._usage = self._usage or child.usage, child.usage
            if child.broken_limit or _is_running_out(before, child.usage):
                self._drop()

    def _take(self) -> ConfinedChild:
        child = super()._take()
        child.is_stopped_at_once = False
        self._mark, self._usage = 0.0, None
        return child

    def _allow(self, seconds: float) -> None:
        self._stopwatch, self._limit_met = Stopwatch(seconds), None

    def _receive(self, child: Child) -> bytes | None:
        assert isinstance(child, ConfinedChild)
        while not self._limit_met:
            line = child.receive(self._stopwatch.looked + WATCH_SECONDS)
            if line is not None or child.has_exited:
                return line
            used = child.processor_seconds - self._mark
            self._limit_met = self._stopwatch.look(used, is_asleep=child.is_asleep())
        return None

    def _conclude(self, child: Child, turn: YourTurn, answer: Answer | None) -> Answer:
        assert isinstance(child, ConfinedChild)
        outcome = super()._conclude(child, turn, answer)
        used, self._mark = child.processor_seconds - self._mark, child.processor_seconds
        self._charged += used
        self._usage = self._usage or child.usage._replace(scratch=0)
        if isinstance(outcome, Play):
            limit, details = self._stopwatch.processor_limit(used), ""
        elif outcome.contract == TIMEOUT:
            limit, details = self._limit_met, outcome.message.removeprefix(NO_MOVE)
        else:
            return outcome
        return breach(turn, TIMEOUT, f"no move came within {limit}{details}") if limit else outcome

    def _where_seconds(self) -> float:
        return SLEEP_SECONDS  # so that the message is the same on a busy machine


def _is_running_out(before: Usage, now: Usage) -> bool:
    """Whether two more games like the last would bring the bot close to a limit.

    A fresh process then keeps a log or a cache, which fits in any one game, from costing a game.
    """
    shares = zip(before, now, strict=True)
    return any(new > old and new + 2 * (new - old) > 0.8 for old, new in shares)
