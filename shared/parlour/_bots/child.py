"""The process in which a Python file plays at an embedded table: JSON lines in and out."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from parlour._bots.agent import LastNotice
from parlour._bots.python import PythonAgent
from parlour._bots.python_file import load_bot
from parlour.messages.games import YourTurn


def main(path: Path) -> None:
    # The pipes are set aside, so that the bot's own `print` and `input` cannot touch them.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    loaded: list[Callable[[YourTurn], Any]] = []

    def make_bot(turn: YourTurn) -> Any:
        if not loaded:  # on a turn, so that a file that fails to load is a crash like any other
            loaded.append(load_bot(path))
        return loaded[0](turn)

    agent, decoder = PythonAgent(make_bot), msgspec.json.Decoder(YourTurn | LastNotice)
    for line in questions:
        message = decoder.decode(line)
        if isinstance(message, YourTurn):
            answers.write(msgspec.json.encode(agent.answer(message)) + b"\n")
            answers.flush()
        else:
            agent.end_game(message)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
