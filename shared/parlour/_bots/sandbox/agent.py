"""A bot in a sandbox, which is ejected if it breaks a limit."""

import re
from typing import Final

from parlour._agent.interface import Answer, LastNotice, breach
from parlour._bots.building import Launch
from parlour._bots.pipes import Child, Log
from parlour._bots.process import ProcessAgent
from parlour._bots.sandbox.confined import ConfinedChild
from parlour._bots.sandbox.crash_advice import advice_for
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._protocol.violations import CRASH, MEMORY_LIMIT
from parlour._system.barred_bots import BARRED
from parlour.kernel._search import WEIGHTS
from parlour.messages.games import Play, YourTurn

LAST_WORDS_SECONDS: Final = 0.1
"""How long a bot gets to print something after its game has ended."""

_OUT_OF_MEMORY: Final = re.compile(r"MemoryError|bad_alloc|heap out of memory")
_READS_WEIGHTS: Final = re.compile(rf"Permission denied\W+\S*/parlour/\S+/{WEIGHTS}")


class ConfinedAgent(ProcessAgent):
    """If the sandbox itself fails, this raises `ParlourError`, and the bot is not blamed."""

    def __init__(self, sandbox: Sandbox, launch: Launch, log: Log, *, is_measured: bool) -> None:
        super().__init__(self._take, is_imported=launch.is_imported, is_measured=is_measured)
        self._sandbox, self._launch, self._log = sandbox, launch, log
        self._ran_out_of_memory = False

    def end_game(self, notice: LastNotice) -> None:
        super().end_game(notice)
        self._ran_out_of_memory = False

    def _take(self) -> ConfinedChild:
        return self._sandbox.start(self._launch, self._note)

    def _note(self, line: str) -> None:
        self._ran_out_of_memory |= bool(_OUT_OF_MEMORY.search(line))
        self._log(line)

    def _conclude(self, child: Child, turn: YourTurn, answer: Answer | None) -> Answer:
        assert isinstance(child, ConfinedChild)
        answer = super()._conclude(child, turn, answer)
        child.check_limits(is_quick=True)
        if child.broken_limit:
            return breach(turn, *child.broken_limit)
        if isinstance(answer, Play) or answer.contract != CRASH:
            return answer
        limits = self._sandbox.limits
        if self._ran_out_of_memory or _OUT_OF_MEMORY.search(answer.message):
            most = f"its {limits.memory_mb} MB of memory"
            if self._launch.command[0].endswith(("java", "node")):
                most = f"its heap, which is {limits.heap_mb} MB of {most}"
            return breach(turn, MEMORY_LIMIT, f"the bot ran out of {most}: {answer.message}")
        if _READS_WEIGHTS.search(answer.message):
            return breach(turn, CRASH, f"{BARRED}: {answer.message}")
        if advice := advice_for(answer.message, self._launch, limits):
            return breach(turn, CRASH, f"{answer.message}; {advice}")
        return answer


class SandboxedAgent(ConfinedAgent):
    """A bot that gets a new sandbox for each game."""

    def __init__(self, sandbox: Sandbox, launch: Launch, log: Log) -> None:
        super().__init__(sandbox, launch, log, is_measured=False)

    def end_game(self, notice: LastNotice) -> None:
        super().end_game(notice)
        self._drop(LAST_WORDS_SECONDS)
        self._ran_out_of_memory = False  # its last words may have set this again
