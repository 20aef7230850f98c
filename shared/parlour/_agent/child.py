"""The process in which a Python file plays: JSON lines in and out."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Final

import msgspec

from parlour._agent.interface import READY, WHERE, Answer, LastNotice, breach
from parlour._agent.python import PythonAgent, timeout_message
from parlour._agent.python_file import load_bot
from parlour._protocol.violations import TIMEOUT
from parlour.messages.games import YourTurn
from parlour.registry import preload

ORPHAN_SECONDS: Final = 2.0
"""How long a busy bot may go on after its parent has gone."""

_messages: Final = msgspec.json.Decoder(YourTurn | LastNotice)


class _Server:
    def __init__(self, project: Path, path: Path) -> None:
        # The pipes are set aside, so that the bot's own `print` and `input` cannot touch them.
        self._questions, self._answers = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._project, self._path = project, path
        self._make_bot: Callable[[YourTurn], Any] | None = None
        self._messages: SimpleQueue[YourTurn | LastNotice | bytes | None] = SimpleQueue()

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
        agent = PythonAgent(self._new_bot)
        while message := self._messages.get():
            if isinstance(message, YourTurn):
                self._write(agent.answer(message))
            elif isinstance(message, bytes):
                self._write({})
            else:
                agent.end_game(message)

    def _new_bot(self, turn: YourTurn) -> Any:
        if self._make_bot is None:  # on a turn, so that a failure to load is a crash like any other
            parameters = msgspec.json.decode(os.environ.get("PARLOUR_PARAMETERS", "{}"))
            self._make_bot = load_bot(self._path, self._project, parameters, turn.seed)
        return self._make_bot(turn)

    def _read(self) -> None:
        """Read the parent's messages. This is a thread, so it can answer when the bot hangs."""
        turn, rest = None, b""
        while data := self._questions.read(1 << 16):
            *lines, rest = (rest + data).split(b"\n")
            for line in lines:
                if line == READY:
                    self._messages.put(READY)
                elif line != WHERE:
                    self._messages.put(message := _messages.decode(line))
                    turn = message if isinstance(message, YourTurn) else turn
                elif turn:
                    self._write(breach(turn, TIMEOUT, timeout_message(threading.main_thread())))
        self._messages.put(None)
        threading.Event().wait(ORPHAN_SECONDS)
        os._exit(1)

    def _write(self, answer: Answer | dict[str, Any]) -> None:
        self._answers.write(msgspec.json.encode(answer) + b"\n")
        self._answers.flush()


def preload_game() -> None:
    """Import the game before the first turn, so that the bot's clock does not pay for that."""
    if game := os.environ.get("PARLOUR_GAME"):
        preload(game)


def serve(project: Path, path: Path) -> None:
    """Play until standard input closes. `project` is the folder that holds all the bot's files."""
    _Server(project, path).run()


if __name__ == "__main__":
    preload_game()
    serve(*map(Path, sys.argv[1:]))
