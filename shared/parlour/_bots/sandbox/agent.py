"""A bot that gets a new sandbox for each game."""

import re
from collections import deque
from typing import Final

from parlour._agent.interface import Answer, LastNotice, breach
from parlour._bots.building import Launch
from parlour._bots.pipes import Child, Log
from parlour._bots.process import ProcessAgent
from parlour._bots.sandbox.confined import ConfinedChild
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._protocol.violations import CRASH, MEMORY_LIMIT
from parlour.messages.games import Play, YourTurn

LAST_WORDS_SECONDS: Final = 0.1
"""How long a bot gets to print something after its game has ended."""

_OUT_OF_MEMORY: Final = re.compile(r"MemoryError|bad_alloc|heap out of memory")


class SandboxedAgent(ProcessAgent):
    """If the sandbox itself fails, this raises `ParlourError`, and the bot is not blamed."""

    def __init__(self, sandbox: Sandbox, launch: Launch, log: Log) -> None:
        super().__init__(self._take, is_imported=launch.is_imported)
        self.sandboxes_ahead = 0
        """How many sandboxes are started before they are needed. The bot's code waits in them."""
        self._sandbox, self._launch, self._log = sandbox, launch, log
        self._waiting: deque[ConfinedChild] = deque()
        self._ran_out_of_memory = False

    def start_ahead(self, count: int = 1) -> None:
        while len(self._waiting) < count:
            self._waiting.append(self._sandbox.start(self._launch, self._note))

    def end_game(self, notice: LastNotice) -> None:
        super().end_game(notice)
        child, self._child = self._child, None
        if child is not None:
            child.stop(LAST_WORDS_SECONDS)
        self._ran_out_of_memory = False

    def close(self) -> None:
        super().close()
        self._log = lambda _: None  # all that these have printed is that they are ready
        while self._waiting:
            self._waiting.pop().stop(0)

    def _take(self) -> Child:
        self.start_ahead()
        child = self._waiting.popleft()
        self.start_ahead(self.sandboxes_ahead)
        child.wait_until_ready()
        return child

    def _note(self, line: str) -> None:
        self._ran_out_of_memory |= bool(_OUT_OF_MEMORY.search(line))
        self._log(line)

    def _conclude(self, child: Child, turn: YourTurn, answer: Answer | None) -> Answer:
        assert isinstance(child, ConfinedChild)
        answer = super()._conclude(child, turn, answer)
        child.check_limits()
        if child.broken_limit:
            return breach(turn, *child.broken_limit)
        if isinstance(answer, Play) or answer.contract != CRASH:
            return answer
        if self._ran_out_of_memory or _OUT_OF_MEMORY.search(answer.message):
            return breach(turn, MEMORY_LIMIT, f"the bot ran out of memory: {answer.message}")
        return answer
